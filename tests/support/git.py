import subprocess


def git(root, *arguments):
    return subprocess.check_output(["git", *arguments], cwd=root, text=True).strip()


def commit_all(root):
    git(root, "init", "-q", "-b", "main")
    git(root, "config", "user.name", "Test")
    git(root, "config", "user.email", "test@example.com")
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Start")


def merge_conflict(root):
    """Leaves a merge open: clash.txt has a conflict, and other.txt has merged and is staged."""
    for name in ("clash.txt", "other.txt"):
        (root / name).write_text("base\n")
    commit_all(root)
    git(root, "switch", "-qc", "theirs")
    for name in ("clash.txt", "other.txt"):
        (root / name).write_text("theirs\n")
    git(root, "commit", "-qam", "Theirs")
    git(root, "switch", "-q", "main")
    (root / "clash.txt").write_text("ours\n")
    git(root, "commit", "-qam", "Ours")
    assert subprocess.run(["git", "merge", "theirs"], cwd=root, capture_output=True).returncode


def with_remote(root):
    """Commits, and pushes to a bare repository beside `root`. Returns someone else's clone."""
    bare, other = root.with_name("remote.git"), root.with_name("other")
    commit_all(root)
    git(root, "init", "-q", "--bare", "-b", "main", bare)
    git(root, "remote", "add", "origin", bare)
    git(root, "push", "-qu", "origin", "main")
    git(root, "clone", "-q", "-c", "user.name=Ann", "-c", "user.email=ann@example.com", bare, other)
    return other


def commit_file(root, name, text, *, push=False):
    (root / name).write_text(text)
    git(root, "add", "-f", name)
    git(root, "commit", "-qm", f"Change {name}")
    if push:
        git(root, "push", "-q")
