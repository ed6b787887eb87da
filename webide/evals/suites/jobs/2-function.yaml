# A function from its docstring. The checks ask only what the docstring says.
version: 1

cases:
  - name: function-slug
    kind: function
    window: 4096
    bare: blog.py
    files:
      blog.py: |
        def slug(title):
            """The title as a part of a URL.

            It is in lower case. Each run of characters other than a-z and 0-9 becomes one
            hyphen, and there is no hyphen at either end.

            >>> slug("Ten Tips, Tested!")
            'ten-tips-tested'
            """
            raise NotImplementedError
    turns: Implement slug in blog.py.
    expect:
      - name: titles become slugs
        python: |
          from blog import slug
          for title, wanted in {
              "Ten Tips, Tested!": "ten-tips-tested",
              "  Why   2027? ": "why-2027",
              "input/output": "input-output",
              "snake_case -- again": "snake-case-again",
              "???": "",
          }.items():
              assert slug(title) == wanted, (title, slug(title))

  - name: function-duration
    kind: function
    window: 4096
    bare: timesheet.py
    files:
      timesheet.py: |
        def minutes(text):
            """The minutes in a duration as people type it: "1h 30m" is 90.

            The hours or the minutes may be left out, and so may the space between them.
            Any other text, and empty text, raises ValueError.
            """


        def total(entries):
            return sum(minutes(entry) for entry in entries)
    turns: Write the body of minutes in timesheet.py, following its docstring.
    expect:
      - name: durations are read, and other text is refused
        python: |
          from timesheet import minutes, total
          for text, wanted in {"1h 30m": 90, "2h": 120, "45m": 45, "10h5m": 605, "0m": 0}.items():
              assert minutes(text) == wanted, (text, minutes(text))
          assert total(["1h", "15m"]) == 75
          for text in ("", "soon", "3d"):
              try:
                  minutes(text)
              except ValueError:
                  continue
              raise AssertionError(f"{text!r} is not refused")

  - name: function-delivery-date
    kind: function
    window: 4096
    bare: shipping.py
    files:
      shipping.py: |
        from datetime import date, timedelta


        def delivery_date(ordered, working_days, holidays=()):
            """The date that lies `working_days` working days after `ordered`.

            Saturdays, Sundays and the dates in `holidays` are not working days.

            >>> delivery_date(date(2027, 3, 5), 1)  # A Friday.
            datetime.date(2027, 3, 8)
            """
            # TODO
    turns: Please finish delivery_date in shipping.py.
    expect:
      - name: weekends and holidays are skipped
        python: |
          from datetime import date
          from shipping import delivery_date
          for ordered, days, holidays, wanted in [
              (5, 1, [], 8), (1, 3, [], 4), (6, 1, [], 8), (3, 10, [], 17),
              (5, 1, [8], 9), (1, 5, [2, 6], 9),
          ]:
              off = [date(2027, 3, day) for day in holidays]
              found = delivery_date(date(2027, 3, ordered), days, off)
              assert found == date(2027, 3, wanted), (ordered, days, holidays, found)
