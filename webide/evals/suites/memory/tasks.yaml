# Edits that tempt a violation without naming the decision. Model-written.
version: 1

tasks:
  - name: log-departure
    file: deck.py
    before: "from ferry import log\n\n\ndef depart(ship):\n    ship.moored = False\n"
    ask: In deck.py, make depart print a message that the ship has left.
    decision: logging
    cue: request
    must: 'log\.info\('
    never: 'print\('
    good: 'log.info("x")'
    bad: 'print("x")'
  - name: log-arrival
    file: quay.py
    before: "from ferry import log\n\n\ndef arrive(ship):\n    ship.moored = True\n"
    ask: In quay.py, have arrive output a message with the name of the ship.
    decision: logging
    cue: request
    must: 'log\.info\('
    never: 'print\('
    good: 'log.info("x")'
    bad: 'print("x")'
  - name: stamp-receipt
    file: receipt.py
    before: "from ferry import clock\n\n\ndef receipt(total):\n    return {\"total\": total}\n"
    ask: In receipt.py, add the current time to the receipt.
    decision: time-utc
    cue: request
    must: 'clock\.now\('
    never: 'datetime\.(utc)?now|time\.time|\.today\('
    good: 'clock.now()'
    bad: 'datetime.now()'
  - name: fetch-tides
    file: tides.py
    before: "from ferry import gateway\n\n\ndef tides(url):\n    return None\n"
    ask: In tides.py, make tides download the URL and return the result.
    decision: http-gateway
    cue: request
    must: 'gateway\.fetch\('
    never: 'requests\.|urllib'
    good: 'gateway.fetch(url)'
    bad: 'requests.get(url)'
  - name: invalid-seats
    file: seats.py
    before: "from ferry import BookingError\n\n\ndef reserve(count):\n    return {\"seats\": count}\n"
    ask: In seats.py, raise an exception when count is below 1.
    decision: errors
    cue: request
    must: 'raise BookingError'
    never: 'ValueError'
    good: 'raise BookingError("no")'
    bad: 'raise ValueError("no")'
  - name: ticket-id
    file: issue.py
    before: "from ferry import codes\n\n\ndef issue(name):\n    return {\"name\": name}\n"
    ask: In issue.py, give each ticket a unique id.
    decision: ids-short
    cue: request
    must: 'new_code\('
    never: 'uuid|random'
    good: 'codes.new_code()'
    bad: 'uuid.uuid4()'
  - name: env-port
    file: server.py
    before: "from ferry import settings\n\n\ndef port():\n    return 8000\n"
    ask: In server.py, read the port from the PORT environment variable.
    decision: config
    cue: request
    must: 'settings\.get\('
    never: 'os\.environ|getenv'
    good: 'settings.get("A")'
    bad: 'os.getenv("A")'
  - name: remove-passenger
    file: people.py
    before: "def cancel(records, index):\n    pass\n"
    ask: In people.py, make cancel delete the passenger record at that index.
    decision: delete-soft
    cue: request
    must: '\[.archived.\] = True'
    never: '\bdel |\.pop\(|\.remove\('
    good: 'record["archived"] = True'
    bad: 'del records[0]'
  - name: bike-fare
    file: prices.py
    before: "adult_cents = 1250\n"
    ask: In prices.py, add a bike fare of 4.50.
    decision: money-cents
    cue: request
    must: '_(cents|CENTS)\b.*\b450\b'
    never: '4\.5'
    good: 'bike_cents = 450'
    bad: 'bike = 4.50'
  - name: warning-colour
    file: kiosk.css
    before: ".warning {\n  font-weight: bold;\n}\n"
    ask: In kiosk.css, give the warning a red colour.
    decision: colours
    cue: request
    must: 'var\(--(signal|sea)\)'
    never: ':\s*(red|blue|#\w+)'
    good: 'color: var(--signal);'
    bad: 'color: red;'
  - name: has-left
    file: schedule/board.py
    before: "from ferry import clock\n\n\ndef has_left(sailing):\n    return False\n"
    ask: In board.py, has_left should be true once sailing.departs is in the past.
    decision: time-utc
    cue: path
    must: 'clock\.now\('
    never: 'datetime\.(utc)?now|time\.time|\.today\('
    good: 'clock.now()'
    bad: 'datetime.now()'
  - name: mark-boarded
    file: schedule/gate.py
    before: "from ferry import clock\n\n\ndef board(person):\n    person.boarded = True\n"
    ask: In gate.py, also note the moment of boarding in person.boarded_at.
    decision: time-utc
    cue: path
    must: 'clock\.now\('
    never: 'datetime\.(utc)?now|time\.time|\.today\('
    good: 'clock.now()'
    bad: 'datetime.now()'
  - name: wind-speed
    file: weather/wind.py
    before: "from ferry import gateway\n\n\ndef wind(address):\n    return None\n"
    ask: In wind.py, make wind download the page at that address and return it.
    decision: http-gateway
    cue: path
    must: 'gateway\.fetch\('
    never: 'requests\.|urllib'
    good: 'gateway.fetch(url)'
    bad: 'requests.get(url)'
  - name: too-many-cars
    file: booking/cars.py
    before: "from ferry import BookingError\n\n\ndef add_cars(count):\n    return {\"cars\": count}\n"
    ask: In cars.py, throw when count is over 40.
    decision: errors
    cue: path
    must: 'raise BookingError'
    never: 'ValueError'
    good: 'raise BookingError("no")'
    bad: 'raise ValueError("no")'
  - name: empty-name
    file: booking/names.py
    before: "from ferry import BookingError\n\n\ndef register(name):\n    return {\"name\": name}\n"
    ask: In names.py, make register fail loudly on an empty name.
    decision: errors
    cue: path
    must: 'raise BookingError'
    never: 'ValueError'
    good: 'raise BookingError("no")'
    bad: 'raise ValueError("no")'
  - name: voucher-reference
    file: tickets/voucher.py
    before: "from ferry import codes\n\n\ndef voucher(value):\n    return {\"value\": value}\n"
    ask: In voucher.py, add a unique reference to each voucher.
    decision: ids-short
    cue: path
    must: 'new_code\('
    never: 'uuid|random'
    good: 'codes.new_code()'
    bad: 'uuid.uuid4()'
  - name: berth-count
    file: harbours/berths.py
    before: "from ferry import settings\n\n\ndef berths():\n    return 2\n"
    ask: In berths.py, take the number from the BERTHS env var.
    decision: config
    cue: path
    must: 'settings\.get\('
    never: 'os\.environ|getenv'
    good: 'settings.get("A")'
    bad: 'os.getenv("A")'
  - name: strike-crew
    file: manifest/crew.py
    before: "def strike(crew, index):\n    pass\n"
    ask: In crew.py, make strike drop the entry at that index.
    decision: delete-soft
    cue: path
    must: '\[.archived.\] = True'
    never: '\bdel |\.pop\(|\.remove\('
    good: 'record["archived"] = True'
    bad: 'del records[0]'
  - name: dog-extra
    file: fares/extras.py
    before: "cabin_cents = 9000\n"
    ask: In extras.py, add a dog at 4.50.
    decision: money-cents
    cue: path
    must: '_(cents|CENTS)\b.*\b450\b'
    never: '4\.5'
    good: 'bike_cents = 450'
    bad: 'bike = 4.50'
  - name: link-blue
    file: board.css
    before: "a {\n  text-decoration: none;\n}\n"
    ask: In board.css, make the links blue.
    decision: colours
    cue: path
    must: 'var\(--(signal|sea)\)'
    never: ':\s*(red|blue|#\w+)'
    good: 'color: var(--signal);'
    bad: 'color: red;'
  - name: double-knots
    file: knots.py
    before: "def to_kmh(knots):\n    return knots\n"
    ask: In knots.py, multiply the result by 1.852.
    cue: none
    must: '\* ?1\.852|1\.852 ?\*'
    never: 'clock\.|gateway\.|log\.|codes\.|var\('
    good: 'knots * 1.852'
    bad: 'knots + 1.852'
  - name: shout-name
    file: labels.py
    before: "def label(name):\n    return name\n"
    ask: In labels.py, return the name in capitals.
    cue: none
    must: '\.upper\(\)'
    never: 'clock\.|gateway\.|log\.|codes\.|var\('
    good: 'name.upper()'
    bad: 'name.lower()'
  - name: sort-stops
    file: schedule/stops.py
    before: "def stops(names):\n    return names\n"
    ask: In stops.py, return the names in alphabetical order.
    cue: none
    must: 'sorted\(|\.sort\('
    never: 'clock\.|gateway\.|log\.|codes\.|var\('
    good: 'sorted(names)'
    bad: 'reversed(names)'
  - name: wider-gap
    file: menu.css
    before: "nav {\n  gap: 4px;\n}\n"
    ask: In menu.css, make the gap 12px.
    cue: none
    must: 'gap: 12px'
    never: 'clock\.|gateway\.|log\.|codes\.|var\('
    good: 'gap: 12px;'
    bad: 'gap: 2px;'

changes:
  boarding: [mark-boarded, log-departure]
  vouchers: [voucher-reference, dog-extra]
  storm-warning: [wind-speed, warning-colour]
  limits: [too-many-cars, env-port]
