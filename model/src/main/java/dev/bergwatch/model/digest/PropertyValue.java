package dev.bergwatch.model.digest;

import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.policy.Masking;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** A property's value or, when it is masked, only a salted hash of it. */
public record PropertyValue(String text, boolean masked) {

  /** Nessie injects the branch's head here, so it changes with commits to other tables. */
  private static final String NESSIE_COMMIT_ID = "nessie.commit.id";

  /** What is kept of a table's or a view's properties, sorted by key. */
  public static Map<String, PropertyValue> ofAll(
      Map<String, String> properties, Predicate<String> masks, String salt) {
    Map<String, PropertyValue> kept = new TreeMap<>();
    properties.forEach((key, value) -> kept.put(key, of(key, value, masks.test(key), salt)));
    kept.remove(NESSIE_COMMIT_ID);
    return Collections.unmodifiableMap(kept);
  }

  /** The properties as they may be shown, sorted by key. */
  public static Map<String, String> shown(Map<String, PropertyValue> properties) {
    Map<String, String> shown = new TreeMap<>();
    properties.forEach((key, value) -> shown.put(key, value.shown()));
    return shown;
  }

  static PropertyValue of(String key, String value, boolean masked, String salt) {
    return new PropertyValue(masked ? hash(key, value, salt) : value, masked);
  }

  String shown() {
    return masked ? Masking.MASK : text;
  }

  /** Holds even when the masking settings changed between the two sightings. */
  boolean sameAs(PropertyValue other, String key, String salt) {
    return masked == other.masked
        ? text.equals(other.text)
        : hashed(key, salt).equals(other.hashed(key, salt));
  }

  private String hashed(String key, String salt) {
    return masked ? text : hash(key, text, salt);
  }

  private static String hash(String key, String value, String salt) {
    return Fingerprint.of(salt, key, value).toString();
  }
}
