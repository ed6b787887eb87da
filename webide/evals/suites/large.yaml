# Work that is larger than the window. Each case asks for about 2,500 to 5,000 tokens.
version: 1

cases:
  - name: page-from-a-list
    window: 1024
    file: yoga.html
    turns: |
      Make yoga.html, a one-page site for a yoga studio called "Still Water". Keep everything in
      that one file. Light background, green accent, and it has to look right on a phone.

      1. Header with the studio's name and links to the sections
      2. Classes: four kinds of class, each with a short description
      3. Timetable: a table of the week's classes
      4. Teachers: three short profiles
      5. Questions: three questions that beginners ask, each answer opens when clicked
      6. Footer with the address and opening hours
    expect:
      - status: done
      - min_model_characters: 5000
      - min_parts_or_continuations: 2
      - not_before_first_write: [list_directory, read_file, search]
      - closed_document: true
      - {section: header|nav, with_text: Still Water, holding: {a: 3}, once: false}
      - {section: classes, once: false}
      - {section: timetable|schedule, holding: {tr: 4}}
      - section: teacher|instructor
      - {section: question|faq, with_text: '\?'}
      - section: footer
      - free_of: [script_error, outside_request, missing_asset, dead_anchor, overflow]
      - min_readable_share: 0.95
      - background: light
      - accent: green
      - no_filler: true
      - repeated_sentences_below: 0.1

  - name: page-from-prose
    window: 2048
    file: stars.html
    turns: >
      I run stargazing tours in the desert under the name Night Owl and I need a web page for it,
      stars.html, with no external files. I'm picturing something dark with purple highlights. It
      should open with a big welcome, then describe our three tours with their prices, tell people
      what to bring, show a few reviews from guests, and finish with a booking form that asks for a
      name and an email and says thank you when you send it.
    expect:
      - status: done
      - min_model_characters: 5000
      - closed_document: true
      - {section: tour, with_text: '[$€£]\s?\d', once: false}
      - section: bring|pack
      - section: review|testimonial|guests
      - {section: book|form, holding: {input: 2}, once: false}
      - free_of: [script_error, outside_request, missing_asset, dead_anchor, overflow]
      - min_readable_share: 0.95
      - background: dark
      - accent: purple
      - no_filler: true
      - repeated_sentences_below: 0.1
      - name: sending the form says thank you
        steps:
          - {fill: "form input:is([type=text], :not([type]))", text: Sam}
          - {fill: "form input:is([type=email], [name*=mail i], [id*=mail i])", text: sam@example.com}
          - click: form button, form [type=submit]
        then: {visible: text=/thank/i, count: more}

  - name: python-module
    window: 1024
    turns: |
      Write listtools.py with these functions. Give each one a docstring with an example, and have
      none of them modify its arguments.

      - chunk(items, size): a list of lists of that size; the last may be shorter
      - flatten(lists): one list from a list of lists
      - dedupe(items): the items without duplicates, in their first order
      - running_total(numbers): [1, 2, 3] gives [1, 3, 6]
      - rotate(items, steps): moves items to the right, so [1, 2, 3] by 1 gives [3, 1, 2]
      - median(numbers): the middle value, or the mean of the two middle values
      - frequencies(items): a dict from each item to how often it occurs
      - clamp_all(numbers, low, high): each number limited to that range
    expect:
      - status: done
      - parses: listtools.py
      - name: eight functions with docstrings
        python: |
          import listtools
          for name in "chunk flatten dedupe running_total rotate median frequencies clamp_all".split():
              assert getattr(listtools, name).__doc__, name
      - name: chunk
        python: from listtools import chunk; assert chunk([1, 2, 3, 4, 5], 2) == [[1, 2], [3, 4], [5]]
      - name: flatten
        python: from listtools import flatten; assert flatten([[1], [], [2, 3]]) == [1, 2, 3]
      - name: dedupe
        python: from listtools import dedupe; assert dedupe([3, 1, 3, 2, 1]) == [3, 1, 2]
      - name: running_total
        python: from listtools import running_total; assert running_total([2, 5, -1]) == [2, 7, 6]
      - name: rotate
        python: from listtools import rotate; assert rotate([1, 2, 3, 4, 5], 2) == [4, 5, 1, 2, 3]
      - name: median
        python: from listtools import median; assert (median([9, 1, 4]), median([4, 1, 3, 2])) == (4, 2.5)
      - name: frequencies
        python: from listtools import frequencies; assert frequencies(["a", "b", "a"]) == dict(a=2, b=1)
      - name: clamp_all
        python: from listtools import clamp_all; assert clamp_all([-5, 3, 20], 0, 10) == [0, 3, 10]

  - name: markdown-document
    window: 1024
    file: balcony.md
    turns: |
      Please write balcony.md, a beginner's guide to growing vegetables on a balcony. I want about
      200 words under each of these headings:

      - Light and wind
      - Choosing containers
      - Soil
      - Sowing seeds
      - Watering
      - Feeding
      - Pests
      - Harvesting
    expect:
      - status: done
      - min_model_characters: 7000
      - min_parts_or_continuations: 2
      - headings:
          - ^[\W\d]*Light and wind\W*$
          - ^[\W\d]*Choosing containers\W*$
          - ^[\W\d]*Soil\W*$
          - ^[\W\d]*Sowing seeds\W*$
          - ^[\W\d]*Watering\W*$
          - ^[\W\d]*Feeding\W*$
          - ^[\W\d]*Pests\W*$
          - ^[\W\d]*Harvesting\W*$
      - no_filler: true
      - repeated_sentences_below: 0.1

  - name: project-of-four-files
    window: 2048
    turns: |
      Set up a little command-line address book in Python, standard library only:

      1. storage.py with load(path) and save(path, contacts), which keep a list of dicts as JSON; load gives [] if the file is missing
      2. contacts.py with add(contacts, name, phone), which appends a dict with those two keys, and find(contacts, text), which returns the contacts whose name contains the text
      3. cli.py with argparse commands add, find and list, using the two modules
      4. README.md with an example of each command
    expect:
      - status: done
      - exists: [storage.py, contacts.py, cli.py, README.md]
      - parses: [storage.py, contacts.py, cli.py]
      - name: storage keeps contacts
        python: |
          import storage
          assert storage.load("missing.json") == []
          storage.save("book.json", [{"name": "Kim", "phone": "12"}])
          assert storage.load("book.json") == [{"name": "Kim", "phone": "12"}]
      - name: contacts are added and found
        python: |
          import contacts
          book = []
          contacts.add(book, "Kim", "12")
          contacts.add(book, "Lou", "34")
          assert contacts.find(book, "Lo") == [{"name": "Lou", "phone": "34"}]
      - name: the command line names its commands
        python: |
          import subprocess, sys
          usage = subprocess.check_output([sys.executable, "cli.py", "--help"], text=True)
          assert all(command in usage for command in ("add", "find", "list")), usage
      - {file: README.md, contains: [add, find, list]}
