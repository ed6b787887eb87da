"""Files of similar named records, and changes to them whose right result is known."""

import json

KEYS = ("color", "size", "on", "gap")


def as_json(records):
    return json.dumps([dict(fields) for fields in records], indent=2) + "\n"


def as_yaml(records):
    return "".join("- " + "  ".join(f"{k}: {v}\n" for k, v in fields) for fields in records)


def _named(records, head, row, tail, between):
    return between.join(
        head % dict(fields)["name"] + "".join(row % p for p in fields if p[0] != "name") + tail
        for fields in records
    )


FORMS = {
    "json": as_json,
    "yaml": as_yaml,
    "css": lambda records: _named(records, ".%s {\n", "  %s: %s;\n", "}\n", "\n"),
    "tight css": lambda records: _named(records, ".%s {\n", "  %s: %s;\n", "}\n", ""),
    "python": lambda records: _named(records, "def %s():\n", "    %s = %s\n", "", "\n\n"),
    "ini": lambda records: _named(records, "[%s]\n", "%s = %s\n", "", "\n"),
    "tight ini": lambda records: _named(records, "[%s]\n", "%s = %s\n", "", ""),
}


def similar_records(pick):
    """Each is a list of (key, value). Most values repeat, and the name is at any one place."""
    place, variety = pick.randint(0, len(KEYS)), pick.choice([1, 2, 4])
    records = []
    for number in range(pick.randint(2, 6)):
        fields = [(key, pick.randrange(variety)) for key in KEYS]
        fields.insert(place, ("name", f"item{number}"))
        records.append(fields)
    return records


def name_of(fields):
    return dict(fields)["name"]


def with_value(records, name, key, value):
    return [
        [(k, value if (name_of(fields), k) == (name, key) else v) for k, v in fields]
        for fields in records
    ]


def rearranged(records, how, pick):
    records = list(records)
    one, other = pick.sample(range(len(records)), 2)
    if how == "swap":
        records[one], records[other] = records[other], records[one]
    elif how == "move":
        records.insert(other, records.pop(one))
    elif how == "shuffle":
        pick.shuffle(records)
    elif how == "delete":
        del records[one]
    elif how == "copy":
        copy = [(k, "copy" if k == "name" else v) for k, v in records[one]]
        records.insert(pick.randint(0, len(records)), copy)
    return records
