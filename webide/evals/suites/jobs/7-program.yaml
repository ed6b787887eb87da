# A small program, judged by running it on input that is not in the project.
# The checks run outside the sandbox, so no job here asks for code that moves or deletes files.
version: 1

cases:
  - name: program-spending
    kind: program
    window: 4096
    bare: spending.py
    files:
      march.csv: |
        date,category,amount
        2027-03-01,food,12.40
        2027-03-02,rent,640.00
        2027-03-04,food,8.10
    turns: >-
      Write spending.py. `python spending.py march.csv` should print the total of each category in
      the file that I name, the largest first, one to a line, like "rent: 640.00".
    expect:
      - unchanged: march.csv
      - name: another month is added up and sorted
        python: |
          import subprocess, sys
          from pathlib import Path
          rows = ["books,20", "tea,3.10", "bus,9.5", "books,1.1", "bus,95.25"]
          Path("may.csv").write_text("date,category,amount\n" + "".join(f"2027-05-01,{r}\n" for r in rows))
          said = subprocess.check_output([sys.executable, "spending.py", "may.csv"], text=True)
          assert said.strip().splitlines() == ["bus: 104.75", "books: 21.10", "tea: 3.10"], said

  - name: program-contents
    kind: program
    window: 4096
    bare: toc.py
    turns: >-
      Write toc.py, which takes the name of a Markdown file as its argument and prints its table of
      contents. Each heading becomes a line like "- Install", indented by two spaces for each # after
      the first. Lines inside fenced code blocks are not headings.
    expect:
      - name: headings are nested, and a comment in code is left out
        python: |
          import subprocess, sys
          from pathlib import Path
          lines = ["# Kiln", "See #4.", "## Set up", "```sh", "# as root", "```", "### On a Mac", "## Use"]
          Path("guide.md").write_text("\n\n".join(lines) + "\n")
          said = subprocess.check_output([sys.executable, "toc.py", "guide.md"], text=True)
          listed = [line.rstrip() for line in said.splitlines() if line.strip()]
          assert listed == ["- Kiln", "  - Set up", "    - On a Mac", "  - Use"], listed

  - name: program-pantry
    kind: program
    window: 4096
    turns: >-
      Write a pantry tracker in two files. store.py loads and saves a dictionary in pantry.json, in
      the current folder. pantry.py is the command line: "python pantry.py add rice 2" adds to the
      count of an item, and "python pantry.py list" prints the items in alphabetical order, one to a
      line, like "rice: 2".
    expect:
      - exists: store.py
      - name: counts add up from one run to the next
        python: |
          import subprocess, sys
          from pathlib import Path
          Path("pantry.json").unlink(missing_ok=True)
          for words in ("add oats 2", "add beans 1", "add oats 10", "list"):
              said = subprocess.check_output([sys.executable, "pantry.py", *words.split()], text=True)
          assert said.strip().splitlines() == ["beans: 1", "oats: 12"], said
          assert Path("pantry.json").is_file()
