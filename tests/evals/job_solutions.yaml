# A right answer to each case of the `jobs` suite. A file is its whole text, or {old: new}.
repair-last-page:
  paging.py: {"total // per_page": "(total + per_page - 1) // per_page"}
repair-shared-playlist:
  playlist.py: {"songs=[]": "songs=()", "= songs": "= list(songs)"}
repair-release-order:
  releases.py: {'tag.removeprefix("v").split(".")': 'map(int, tag.removeprefix("v").split("."))'}

function-slug:
  blog.py:
    "def slug": "import re\n\n\ndef slug"
    "raise NotImplementedError": 'return re.sub("[^a-z0-9]+", "-", title.lower()).strip("-")'
function-duration:
  timesheet.py:
    "def minutes": "import re\n\n\ndef minutes"
    "\n\ndef total": |2-
          found = re.fullmatch(r"(?:(\d+)h)? ?(?:(\d+)m)?", text)
          if not found or not any(found.groups()):
              raise ValueError(text)
          return 60 * int(found[1] or 0) + int(found[2] or 0)


      def total
function-delivery-date:
  shipping.py:
    "    # TODO": |2-
          day = ordered
          while working_days:
              day += timedelta(days=1)
              working_days -= day.weekday() < 5 and day not in holidays
          return day

page-trip-cost:
  index.html: |
    <!doctype html>
    <input id="km"><input id="litres"><input id="price">
    <button id="go">Calculate</button><p id="cost"></p>
    <script>
    go.onclick = () => cost.textContent = (km.value * litres.value * price.value / 100).toFixed(2);
    </script>
page-guest-list:
  index.html: |
    <!doctype html>
    <input id="guest"><input id="add" type="button" value="Add">
    <ul id="list"></ul><p id="count">Guests: 0</p>
    <script>
    const recount = () => count.textContent = `Guests: ${list.children.length}`;
    add.onclick = () => {
      if (!guest.value.trim()) return;
      const row = document.createElement("li"), remove = document.createElement("button");
      remove.textContent = "Remove";
      remove.onclick = () => { row.remove(); recount(); };
      row.append(guest.value, remove);
      list.append(row);
      recount();
    };
    </script>
page-scoreboard:
  index.html: |
    <!doctype html>
    <p><span id="home">0</span> - <span id="away">0</span></p>
    <button onclick="home.textContent++">Home goal</button>
    <button onclick="away.textContent++">Away goal</button>
    <button onclick="home.textContent = away.textContent = 0">New game</button>

site-new-price:
  prices.html: {"  </table>": "    <tr><td>Wheel truing</td><td>£18</td></tr>\n  </table>"}
site-new-phone:
  index.html: {"960114": "960877"}
  prices.html: {"960114": "960877"}
site-cards-on-phones:
  style.css: {"footer {": "@media (max-width: 599px) { .cards { display: block } }\n\nfooter {"}

package-fix:
  lending/fines.py: {"owed = fine": "owed += fine"}
package-rename:
  lending/loans.py: &rename {days_late: days_overdue}
  lending/fines.py: *rename
  lending/notices.py: *rename
  test_lending.py: *rename
package-question:
  reply: For 23 days. `return_by` works out the date.

turns-even-bigger:
  style.css: {"18px": "26px", "14px;": "14px;\n  font-weight: bold;"}
turns-same-again:
  stock.py:
    "quantity):\n": "quantity):\n    if quantity <= 0:\n        raise ValueError(quantity)\n"
turns-change-that:
  settings.py: {"= 30": "= 45", "MEGABYTES = 10": "MEGABYTES = 25"}

program-spending:
  spending.py: |
    import csv
    import sys
    from collections import Counter

    totals = Counter()
    with open(sys.argv[1], newline="") as file:
        for row in csv.DictReader(file):
            totals[row["category"]] += float(row["amount"])
    for category, total in totals.most_common():
        print(f"{category}: {total:.2f}")
program-contents:
  toc.py: |
    import re
    import sys
    from pathlib import Path

    in_code = False
    for line in Path(sys.argv[1]).read_text().splitlines():
        in_code ^= line.startswith("```")
        if not in_code and (heading := re.match("#(#*) (.*)", line)):
            print("  " * len(heading[1]) + f"- {heading[2]}")
program-pantry:
  store.py: |
    import json
    from pathlib import Path

    FILE = Path("pantry.json")


    def load():
        return json.loads(FILE.read_text()) if FILE.exists() else {}


    def save(items):
        FILE.write_text(json.dumps(items))
  pantry.py: |
    import sys

    import store

    items = store.load()
    if sys.argv[1] == "add":
        items[sys.argv[2]] = items.get(sys.argv[2], 0) + int(sys.argv[3])
        store.save(items)
    else:
        for name in sorted(items):
            print(f"{name}: {items[name]}")
