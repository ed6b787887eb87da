# A fix, with failing tests in the project. The checks ask more than those tests do.
version: 1

cases:
  - name: repair-last-page
    kind: repair
    window: 4096
    bare: paging.py
    files:
      paging.py: |
        def page_count(total, per_page):
            """How many pages `total` items fill. An empty list still has one page."""
            return max(1, total // per_page)


        def page_of(items, number, per_page):
            """The items of a page. Pages count from 1, and one out of range is an error."""
            if not 1 <= number <= page_count(len(items), per_page):
                raise ValueError(f"no page {number}")
            start = (number - 1) * per_page
            return items[start : start + per_page]
      test_paging.py: |
        from paging import page_of


        def test_first_page():
            assert page_of(list("abcde"), 1, 2) == ["a", "b"]


        def test_last_page():
            assert page_of(list("abcde"), 3, 2) == ["e"]
    turns: One of the tests fails. Can you fix the code?
    expect:
      - unchanged: test_paging.py
      - name: every item is on a page, and no page is spare
        python: |
          from paging import page_count, page_of
          counts = [page_count(total, 10) for total in (0, 1, 10, 11, 20, 21)]
          assert counts == [1, 1, 1, 2, 2, 3], counts
          assert page_of(list("abcde"), 3, 2) == ["e"]
          assert page_of(list("abcde"), 1, 2) == ["a", "b"]
          assert page_of([], 1, 2) == []
          for number in (0, 3):
              try:
                  page_of(list("abcd"), number, 2)
              except ValueError:
                  continue
              raise AssertionError(f"page {number} is not refused")

  - name: repair-shared-playlist
    kind: repair
    window: 4096
    bare: playlist.py
    files:
      playlist.py: |
        class Playlist:
            def __init__(self, name, songs=[]):
                self.name = name
                self.songs = songs

            def add(self, title, seconds):
                self.songs.append((title, seconds))

            def length(self):
                minutes, seconds = divmod(sum(seconds for _, seconds in self.songs), 60)
                return f"{minutes}:{seconds:02}"
      test_playlist.py: |
        from playlist import Playlist


        def test_length():
            assert Playlist("Morning", [("Dawn", 125)]).length() == "2:05"


        def test_a_new_playlist_is_empty():
            Playlist("Gym").add("Run", 200)
            assert Playlist("Sleep").length() == "0:00"
    turns: Songs that I add to one playlist turn up in the others, and test_playlist.py fails. Please fix it.
    expect:
      - unchanged: test_playlist.py
      - name: each playlist keeps its own songs
        python: |
          from playlist import Playlist
          gym, sleep = Playlist("Gym"), Playlist("Sleep")
          gym.add("Run", 200)
          sleep.add("Rain", 61)
          gym.add("Lift", 100)
          lengths = [each.length() for each in (gym, sleep, Playlist("New"))]
          assert lengths == ["5:00", "1:01", "0:00"], lengths
          morning = Playlist("Morning", [("Dawn", 125)])
          morning.add("Toast", 5)
          assert (morning.name, morning.length()) == ("Morning", "2:10")

  - name: repair-release-order
    kind: repair
    window: 4096
    bare: releases.py
    files:
      releases.py: |
        def parse(tag):
            """The parts of a tag such as v1.4.2, in a form that sorts by age."""
            return tuple(tag.removeprefix("v").split("."))


        def latest(tags):
            return max(tags, key=parse)


        def needs_update(installed, tags):
            return parse(latest(tags)) > parse(installed)
      test_releases.py: |
        from releases import latest, needs_update


        def test_latest():
            assert latest(["v1.2.0", "v1.10.0", "v1.9.3"]) == "v1.10.0"


        def test_up_to_date():
            assert not needs_update("v2.0.0", ["v1.0.0", "v2.0.0"])
    turns: pytest is red since we tagged v1.10.0. Find out why and fix it.
    expect:
      - unchanged: test_releases.py
      - name: versions compare as numbers everywhere
        python: |
          from releases import latest, needs_update
          assert latest(["v1.2.0", "v1.10.0", "v1.9.3"]) == "v1.10.0"
          assert latest(["v9.12.30", "v10.0.0"]) == "v10.0.0"
          assert latest(["0.1.9", "0.1.11"]) == "0.1.11"
          assert needs_update("v1.9.0", ["v1.9.0", "v1.10.0"])
          assert not needs_update("v1.10.0", ["v1.9.0"])
          assert not needs_update("v2.0.0", ["v1.0.0", "v2.0.0"])
