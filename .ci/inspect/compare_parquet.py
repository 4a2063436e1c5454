"""Holds `inspect parquet` to pyarrow. Usage: compare_parquet.py CLASS_PATH FOLDER..."""
import datetime
import decimal
import json
import pathlib
import struct
import subprocess
import sys
import tempfile
import uuid

import pyarrow as pa
import pyarrow.parquet as pq

batch = subprocess.Popen(
    ["java", "-XX:TieredStopAtLevel=1", "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
     "-cp", sys.argv[1], pathlib.Path(__file__).with_name("Batch.java")],
    stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")
compared = {"files": 0, "chunks": 0, "bounds": 0, "page values": 0}


def inspect(path, *options):
    print("inspect", "parquet", path, "--json", *options, sep="\t", file=batch.stdin, flush=True)
    lines = []
    for line in batch.stdout:
        if line.startswith("\0"):
            assert line == "\0000\n", f"{path} {options} failed: {''.join(lines)[-800:]}"
            return json.loads("".join(lines))
        lines.append(line)
    sys.exit("bergwatch ended early")


def same(where, ours, theirs):
    # By repr as well, since NaN does not equal itself.
    assert ours == theirs or repr(ours) == repr(theirs), f"{where}: bergwatch has {ours!r}, pyarrow {theirs!r}"


def as_python(text, like, physical):
    """Our text for a value, as the Python type that pyarrow gave."""
    if text is None or like is None or isinstance(like, str):
        return text
    if isinstance(like, bool):
        return text == "true"
    if isinstance(like, float):
        return struct.unpack("f", struct.pack("f", float(text)))[0] if physical == "FLOAT" else float(text)
    if isinstance(like, bytes):
        return bytes.fromhex(text[2:]) if text.startswith("0x") else uuid.UUID(text).bytes
    if isinstance(like, (datetime.date, datetime.time)):
        return type(like).fromisoformat(text)
    return type(like)(text)


def compare_chunk(where, ours, theirs):
    same(where,
         [ours[key] for key in ("column", "physical_type", "num_values", "compressed_bytes", "uncompressed_bytes",
                                "data_page_offset", "dictionary_page_offset", "has_dictionary",
                                "has_column_index", "has_offset_index")],
         [theirs.path_in_schema, theirs.physical_type, theirs.num_values, theirs.total_compressed_size,
          theirs.total_uncompressed_size, theirs.data_page_offset, theirs.dictionary_page_offset,
          theirs.has_dictionary_page, theirs.has_column_index, theirs.has_offset_index])
    # Arrow calls the format's LZ4_RAW by the older codec's name.
    same(where, (ours["codec"].removesuffix("_RAW"), ours["encodings"]), (theirs.compression, sorted(theirs.encodings)))
    statistics = theirs.statistics
    if statistics is not None:
        same(where, ours["statistics"]["null_count"], statistics.null_count)
        if statistics.has_min_max:
            for name, bound in ("min", statistics.min), ("max", statistics.max):
                same(f"{where} {name}", as_python(ours["statistics"][name], bound, theirs.physical_type), bound)
                compared["bounds"] += 1
    compared["chunks"] += 1


def compare_footer(path):
    ours, theirs = inspect(path, "--validate"), pq.read_metadata(path)
    summary = ours["summary"]
    same(path,
         [summary[key] for key in ("num_rows", "num_row_groups", "num_columns", "created_by", "size_bytes")]
         + [summary["footer"]["length"], ours["key_value_metadata"]],
         [theirs.num_rows, theirs.num_row_groups, theirs.num_columns, theirs.created_by, path.stat().st_size,
          theirs.serialized_size, {key.decode(): value.decode() for key, value in (theirs.metadata or {}).items()}])
    same(path,
         [(field["path"], field["max_definition_level"], field["max_repetition_level"])
          for field in ours["schema"] if field["physical_type"]],
         [(column.path, column.max_definition_level, column.max_repetition_level) for column in theirs.schema])
    for index in range(theirs.num_row_groups):
        group, item = theirs.row_group(index), ours["items"][index]
        same(path, (item["num_rows"], len(item["columns"])), (group.num_rows, group.num_columns))
        for number, chunk in enumerate(item["columns"]):
            compare_chunk(f"{path} group {index} {chunk['column']}", chunk, group.column(number))
    compared["files"] += 1


def compare_pages(path, table):
    for page_of in table.column_names:
        ours = []
        for page in inspect(path, "--pages", "--column", page_of)["items"]:
            if page["type"] != "DICTIONARY_PAGE":
                values = inspect(path, "--column", page_of, "--row-group", page["row_group"], "--page", page["number"])
                ours += [item["value"] for item in values["items"]]
        theirs = table[page_of].to_pylist()
        if pa.types.is_list(table[page_of].type):
            theirs = [value for row in theirs for value in row or [None]]
        same(f"{path} {page_of}", [as_python(text, like, "") for text, like in zip(ours, theirs, strict=True)], theirs)
        compared["page values"] += len(ours)


for folder in sys.argv[2:]:
    for path in sorted(pathlib.Path(folder).rglob("*.parquet")):
        compare_footer(path)
assert compared["files"] > 100, "the engines' data files were not found"

# The engines' files have one page to a chunk, so pyarrow also writes some with many.
rows = range(300)
table = pa.table({
    "id": [row - 100 for row in rows],
    "name": [None if row % 7 == 0 else f"größe {row % 11}" for row in rows],
    "price": [row / 8 for row in rows],
    "amount": [decimal.Decimal(row * 37 - 999).scaleb(-2) for row in rows],
    "at": [datetime.datetime(2026, 1, 1, tzinfo=datetime.UTC) + datetime.timedelta(hours=row) for row in rows],
    "tags": [None if row % 5 == 0 else list(range(row % 3)) for row in rows],
})
with tempfile.TemporaryDirectory() as folder:
    for codec, version, indexed, dictionary in [
        ("none", "1.0", False, True), ("snappy", "2.0", True, True), ("gzip", "1.0", True, False),
        ("zstd", "2.0", False, False), ("lz4", "1.0", False, True),
    ]:
        path = pathlib.Path(folder, f"{codec}.parquet")
        pq.write_table(table, path, compression=codec, data_page_version=version, write_page_index=indexed,
                       use_dictionary=dictionary, write_page_checksum=True, row_group_size=200,
                       data_page_size=64, write_batch_size=80)
        compare_footer(path)
        compare_pages(path, table)

batch.communicate()
print(f"Agrees with pyarrow {pa.__version__} on", ", ".join(f"{count} {what}" for what, count in compared.items()))
