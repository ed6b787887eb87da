def test_paths_are_found_by_a_few_letters(stand_in, api):
    stand_in.workspace.write("src/main.py", "", base=None, author="user")
    # The index catches up on its own thread.
    assert any(api("paths?query=smp") == (200, {"paths": ["src/main.py"]}) for _ in range(200))
    assert api("paths?query=src&folders=1")[1]["paths"] == ["src/", "src/main.py"]
