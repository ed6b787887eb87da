"""A folder's every name, byte and permission, to compare before a run and after its Undo."""


def everything_in(root, skip=()):
    def content(place):
        if place.is_symlink():
            return str(place.readlink())
        return (place.read_bytes(), place.stat().st_mode) if place.is_file() else None

    found = {place.relative_to(root): place for place in root.rglob("*")}
    return {
        p.as_posix(): content(place) for p, place in found.items() if {*skip}.isdisjoint(p.parts)
    }
