package dev.bergwatch.connectors.detect;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.projectnessie.client.api.GetDiffBuilder;
import org.projectnessie.client.api.GetEntriesBuilder;
import org.projectnessie.client.api.NessieApiV1;
import org.projectnessie.client.api.NessieApiV2;
import org.projectnessie.error.NessieForbiddenException;
import org.projectnessie.error.NessieNotFoundException;
import org.projectnessie.model.Content;
import org.projectnessie.model.ContentKey;
import org.projectnessie.model.DiffResponse;
import org.projectnessie.model.EntriesResponse;
import org.projectnessie.model.IcebergTable;

/** The tables of a Nessie reference at one hash, which never change. */
record NessieTree(NessieApiV1 api, String ref, String hash, Pass pass) {
  private static final int KEYS_PER_REQUEST = 250;

  /** Of one listing or diff. Beyond it, the sweep fails. */
  private static final int MAX_PAGES = 10_000;

  static String key(ContentKey key) {
    return Pointers.key(key.getElements());
  }

  /** Null for anything but an Iceberg table. */
  static @Nullable String pointer(@Nullable Content content) {
    return content instanceof IcebergTable table ? table.getMetadataLocation() : null;
  }

  NessieTree at(String otherHash) {
    return new NessieTree(api, ref, otherHash, pass);
  }

  /** Shows the pass every wanted table. Version 1 of the API gives one page, and takes no size. */
  void seeAll() throws NessieNotFoundException {
    String token = null;
    int pages = 0;
    do {
      countPage(++pages);
      GetEntriesBuilder request = api.getEntries().refName(ref).hashOnRef(hash);
      if (api instanceof NessieApiV2) {
        request = request.maxRecords(KEYS_PER_REQUEST).pageToken(token);
      }
      EntriesResponse page = request.get();
      see(
          page.getEntries().stream()
              .filter(entry -> entry.getType().equals(Content.Type.ICEBERG_TABLE))
              .map(EntriesResponse.Entry::getName)
              .filter(name -> pass.wants(key(name)))
              .toList());
      token = page.isHasMore() ? page.getToken() : null;
    } while (token != null);
  }

  /** Shows the pass what differs from another hash, which need not be an ancestor. */
  void seeChangesSince(String old) throws NessieNotFoundException {
    String token = null;
    int pages = 0;
    do {
      countPage(++pages);
      GetDiffBuilder request =
          api.getDiff().fromRefName(ref).fromHashOnRef(old).toRefName(ref).toHashOnRef(hash);
      if (api instanceof NessieApiV2) {
        request = request.maxRecords(KEYS_PER_REQUEST).pageToken(token);
      }
      DiffResponse page = request.get();
      page.getDiffs().forEach(diff -> pass.see(key(diff.getKey()), pointer(diff.getTo())));
      token = page.isHasMore() ? page.getToken() : null;
    } while (token != null);
  }

  void see(List<ContentKey> keys) throws NessieNotFoundException {
    Map<ContentKey, String> pointers = pointers(keys);
    keys.forEach(key -> pass.see(key(key), pointers.get(key)));
  }

  /** Of those keys that are tables, and may be read. */
  Map<ContentKey, String> pointers(List<ContentKey> keys) throws NessieNotFoundException {
    Map<ContentKey, String> pointers = new HashMap<>();
    for (int from = 0; from < keys.size(); from += KEYS_PER_REQUEST) {
      read(keys.subList(from, Math.min(from + KEYS_PER_REQUEST, keys.size())), pointers);
    }
    return pointers;
  }

  private void read(List<ContentKey> keys, Map<ContentKey, String> pointers)
      throws NessieNotFoundException {
    pass.countRequest();
    try {
      Map<ContentKey, Content> contents =
          api.getContent().refName(ref).hashOnRef(hash).keys(keys).get();
      contents.forEach((key, content) -> pointers.compute(key, (same, old) -> pointer(content)));
    } catch (NessieForbiddenException e) {
      // Nessie refuses the whole request for one key, which must not hide the others.
      if (keys.size() > 1) {
        read(keys.subList(0, keys.size() / 2), pointers);
        read(keys.subList(keys.size() / 2, keys.size()), pointers);
      }
    }
  }

  private void countPage(int page) {
    if (page > MAX_PAGES) {
      throw new IllegalStateException("A listing of Nessie has more than " + MAX_PAGES + " pages");
    }
    pass.countRequest();
  }
}
