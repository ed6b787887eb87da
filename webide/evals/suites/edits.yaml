# Small changes to existing files, judged by the bytes that changed and by what the files then do.
version: 1

projects:
  club:
    index.html: |
      <!doctype html>
      <html lang="en">
      <head>
        <meta charset="utf-8">
        <title>Riverside Chess Club</title>
        <link rel="stylesheet" href="club.css">
      </head>
      <body>
        <h1>Welcome</h1>
        <p>We meet every Monday at the library.</p>
        <ul>
          <li>Casual games</li>
          <li>Lessons for beginners</li>
        </ul>
        <footer>Founded in 1987</footer>
      </body>
      </html>
    club.css: |
      body {
        font-family: sans-serif;
        background: white;
      }

      h1 {
        color: navy;
        font-size: 32px;
      }

      footer {
        color: dimgray;
      }
  grades:
    grades.py: |
      PASS_MARK = 50


      def average(scores):
          return sum(scores) / (len(scores) + 1)


      def passed(score):
          return score >= PASS_MARK
    settings.json: |
      {
        "school": "Hillcrest",
        "term": 2,
        "send_email": false
      }
    README.md: |
      # Grades

      Works out averages for a class.

      ## Usage

      Import `average` from `grades.py`.

cases:
  - name: html-heading
    project: club
    file: index.html
    turns: Change the heading in index.html to "Come and play"
    expect:
      - status: done
      - only_replaced: {old: <h1>Welcome</h1>, new: <h1>Come and play</h1>}
      - unchanged: club.css

  - name: html-list-item
    project: club
    file: index.html
    turns: add "Blitz tournaments" to the list on the page
    expect:
      - status: done
      - {matches: '<ul>[\s\S]*<li>Blitz tournaments</li>[\s\S]*</ul>', count: 1}
      - contains: [Casual games, Lessons for beginners]
      - only_lines_changed: <li>
      - parses: index.html
      - unchanged: club.css

  - name: css-value
    project: club
    file: club.css
    turns: the h1 is too small, make it 48px in club.css
    expect:
      - status: done
      - only_replaced: {old: 32px, new: 48px}
      - unchanged: index.html

  - name: css-new-property
    project: club
    file: club.css
    turns: Could you center the footer's text? The styles are in club.css.
    expect:
      - status: done
      - matches: 'footer\s*\{[^}]*text-align:\s*center'
      - only_lines_changed: [11, 12, 13]
      - contains: "color: dimgray"
      - parses: club.css
      - unchanged: index.html

  - name: python-bug
    project: grades
    file: grades.py
    turns: average([4, 6]) gives 3.33 but it should be 5. fix it in grades.py
    expect:
      - status: done
      - python: |
          from grades import average
          assert average([4, 6]) == 5 and average([1, 2, 6]) == 3
      - only_lines_changed: [4, 5]
      - unchanged: [settings.json, README.md]

  - name: python-new-function
    project: grades
    file: grades.py
    turns: Add a function best(scores) to grades.py that returns the highest score.
    expect:
      - status: done
      - python: |
          from grades import best, passed
          assert best([3, 9, 4]) == 9
          assert passed(50) and not passed(49)
      - {matches: '^def (average|passed|best)\(', count: 3}
      - unchanged: [settings.json, README.md]

  - name: json-flag
    project: grades
    file: settings.json
    turns: turn on send_email in settings.json
    expect:
      - status: done
      - only_replaced: {old: "false", new: "true"}
      - unchanged: [grades.py, README.md]

  - name: markdown-section
    project: grades
    file: README.md
    turns: Put a License section at the end of the README saying it's MIT licensed.
    expect:
      - status: done
      - headings: [^Grades$, ^Usage$, "^Licen[sc]e$"]
      - matches: '(?i)licen[sc]e[\s\S]*MIT'
      - only_lines_changed: ^Import
      - contains: Import `average` from `grades.py`.
      - unchanged: [grades.py, settings.json]

  - name: after-a-hand-edit
    project: club
    file: index.html
    turns:
      - In index.html, we meet on Thursday now, not Monday.
      - {edit: index.html, old: Founded in 1987, new: Founded in 1978 by six friends}
      - now change the heading to "Hello, players"
    expect:
      - status: done
      - contains: [Thursday, Founded in 1978 by six friends]
      - only_replaced: {old: <h1>Welcome</h1>, new: "<h1>Hello, players</h1>"}
      - unchanged: club.css

  - name: value-in-a-large-file
    window: 1024
    file: limits.py
    files:
      limits.py:
        - {repeat: "sensor_{n} = dict(low=0, high={n}, on=True)\n", count: 400}
        - "UPLOAD_TIMEOUT_SECONDS = 30\n"
        - {repeat: "sensor_{n} = dict(low=0, high={n}, on=True)\n", count: 250, start: 401}
    turns: In limits.py, set UPLOAD_TIMEOUT_SECONDS to 90.
    expect:
      - status: done
      - only_replaced: {old: UPLOAD_TIMEOUT_SECONDS = 30, new: UPLOAD_TIMEOUT_SECONDS = 90}
