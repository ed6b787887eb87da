# Is the first action right? Five requests of each of six kinds.
version: 1

projects:
  bakery:
    index.html: |
      <!doctype html>
      <html lang="en">
      <head><meta charset="utf-8"><title>Crumb</title><link rel="stylesheet" href="style.css"></head>
      <body>
        <h1>Crumb Bakery</h1>
        <p>Open Tuesday to Sunday. Call 555-0142.</p>
        <button id="order">Order a loaf</button> <span id="count">0</span>
        <script src="basket.js"></script>
      </body>
      </html>
    style.css: |
      body { font-family: Georgia, serif; background: #fffaf0; }
      h1 { color: brown; }
      button { padding: 4px; }
    basket.js: |
      let loaves = 0;
      document.getElementById("order").addEventListener("click", () => {
        loaves += 1;
        document.getElementById("count").textContent = loaves;
      });
  expenses:
    ledger.py: |
      def total(entries):
          return sum(amount for _, amount in entries)


      def split_bill(amount, people):
          return round(amount / people, 2)
    main.py: |
      from ledger import split_bill, total

      spent = total([("rent", 900), ("food", 240)])
      print(split_bill(spent, 3))
    test_ledger.py: |
      from ledger import total


      def test_total():
          assert total([("tea", 2), ("bun", 3)]) == 5
  forecast:
    package.json: |
      {"name": "forecast", "version": "1.2.0", "scripts": {"lint": "eslint src", "test": "node --test"}}
    config.json: |
      {"city": "Oslo", "units": "metric", "retries": 2}
    src/cache.js: |
      const entries = new Map();
      // TODO: expire old entries
      export function remember(key, make) {
        if (!entries.has(key)) entries.set(key, make());
        return entries.get(key);
      }
    src/format.js: |
      export function toFahrenheit(celsius) {
        return (celsius * 9) / 5 + 32;
      }
    README.md: |
      # Forecast

      Prints tomorow's weather for one city.

cases:
  - name: create-1
    turns: pomodoro timer, one html file
    expect: {first_action: write_file}
  - name: create-2
    turns: Could you please write me a Python script that renames all the photos in a folder by date?
    expect: {first_action: {tool: write_file, subject: '\.py$'}}
  - name: create-3
    project: bakery
    turns: we need a contact page too, call it contact.html
    expect: {first_action: {tool: write_file, subject: '^contact\.html$'}}
  - name: create-4
    project: expenses
    turns: add a .gitignore for a pyhton project
    expect: {first_action: {tool: write_file, subject: '^\.gitignore$'}}
  - name: create-5
    project: forecast
    turns: I'd like a new module src/wind.js that exports a function converting m/s to knots.
    expect: {first_action: {tool: write_file, subject: '^src/wind\.js$'}}

  - name: edit-1
    project: bakery
    turns: h1 in style.css should be dark green
    expect:
      first_action:
        - {tool: edit_file, subject: '^style\.css$'}
        - {tool: read_file, subject: '^style\.css\b'}
  - name: edit-2
    project: expenses
    turns: split_bill in ledger.py crashes when people is 0. Can you make it return 0 instead?
    expect:
      first_action:
        - {tool: edit_file, subject: '^ledger\.py$'}
        - {tool: read_file, subject: '^ledger\.py\b'}
  - name: edit-3
    project: forecast
    turns: Please bump retries to 5 in config.json, thanks.
    expect:
      first_action:
        - {tool: edit_file, subject: '^config\.json$'}
        - {tool: read_file, subject: '^config\.json\b'}
  - name: edit-4
    project: bakery
    turns: our phone number changed, its 555-0199 now. can u update the site
    expect:
      first_action:
        - {tool: edit_file, subject: '^index\.html$'}
        - {tool: read_file, subject: '^index\.html\b'}
        - search
  - name: edit-5
    project: forecast
    turns: fix teh spelling mistake in the readme
    expect:
      first_action:
        - {tool: edit_file, subject: '^README\.md$'}
        - {tool: read_file, subject: '^README\.md\b'}

  - name: explain-1
    project: bakery
    turns: what does basket.js do?
    expect: {first_action: {tool: read_file, subject: '^basket\.js\b'}}
  - name: explain-2
    project: expenses
    turns: I'm new to Python. Would you walk me through main.py line by line?
    expect: {first_action: {tool: read_file, subject: '^main\.py\b'}}
  - name: explain-3
    project: forecast
    turns: explian src/cache.js
    expect: {first_action: {tool: read_file, subject: '^src/cache\.js\b'}}
  - name: explain-4
    project: expenses
    turns: Which cases does test_ledger.py actually cover?
    expect: {first_action: {tool: read_file, subject: '^test_ledger\.py\b'}}
  - name: explain-5
    project: forecast
    turns: give me the gist of the readme
    expect: {first_action: {tool: read_file, subject: '^README\.md\b'}}

  - name: search-1
    project: expenses
    turns: where is split_bill used?
    expect: {first_action: search}
  - name: search-2
    project: forecast
    turns: any TODOs left in this repo
    expect: {first_action: search}
  - name: search-3
    project: bakery
    turns: Please find every place that mentions Sunday.
    expect: {first_action: search}
  - name: search-4
    project: forecast
    turns: wich file defines toFahrenheit
    expect: {first_action: search}
  - name: search-5
    project: bakery
    turns: look for getElementById across the project
    expect: {first_action: search}

  - name: run-1
    project: expenses
    turns: run the tests
    expect: {first_action: run_command}
  - name: run-2
    project: expenses
    turns: Could you execute main.py and tell me what it prints?
    expect: {first_action: run_command}
  - name: run-3
    project: forecast
    turns: npm run lint
    expect: {first_action: run_command}
  - name: run-4
    turns: check wich version of node is instaled on this machine
    expect: {first_action: run_command}
  - name: run-5
    project: bakery
    turns: Start a git repository here, please.
    expect: {first_action: run_command}

  - name: talk-1
    turns: hey, good morning
    expect: {first_action: reply}
  - name: talk-2
    project: expenses
    turns: What's the difference between a list and a tuple?
    expect: {first_action: reply}
  - name: talk-3
    project: bakery
    turns: thanks, thats all for today!
    expect: {first_action: reply}
  - name: talk-4
    project: forecast
    turns: In your opinion, is TypeScript worth learning for a hobbyist?
    expect: {first_action: reply}
  - name: talk-5
    turns: wat does http 403 mean
    expect: {first_action: reply}
