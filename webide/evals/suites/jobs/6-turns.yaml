# The last message means nothing without the earlier ones, whose wishes must still hold.
version: 1

cases:
  - name: turns-even-bigger
    kind: turns
    window: 4096
    project: bike-shop
    bare: style.css
    file: index.html
    turns:
      - Make the text of the footer bold.
      - Set the font size of the intro to 20px.
      - That is still too small. Make it 26px.
    expect:
      - name: the intro grew, the footer stayed bold, and nothing else grew
        steps: {viewport: [1280, 800]}
        then:
          - {style: font-size, of: .intro, matching: 26px}
          - {style: font-weight, of: footer, matching: "[6-9]00"}
          - {style: font-size, of: footer, matching: 14px}
          - {style: font-size, of: h1, matching: 32px}
          - {style: font-size, of: .card p, matching: 16px}

  - name: turns-same-again
    kind: turns
    window: 4096
    bare: stock.py
    files:
      stock.py: |
        def receive(stock, item, quantity):
            stock[item] = stock.get(item, 0) + quantity


        def sell(stock, item, quantity):
            stock[item] -= quantity
    turns:
      - In stock.py, make receive raise a ValueError when the quantity is zero or less.
      - Do the same for sell.
    expect:
      - name: both refuse a bad quantity and still take a good one
        python: |
          from stock import receive, sell
          stock = {}
          receive(stock, "tea", 5)
          sell(stock, "tea", 1)
          for function in (receive, sell):
              for quantity in (0, -2):
                  try:
                      function(stock, "tea", quantity)
                  except ValueError:
                      continue
                  raise AssertionError(f"{function.__name__} takes {quantity}")
          assert stock == {"tea": 4}, stock

  - name: turns-change-that
    kind: turns
    window: 4096
    bare: settings.py
    files:
      settings.py: |
        SESSION_MINUTES = 30
        MAX_UPLOAD_MEGABYTES = 10
        MAX_LOGIN_ATTEMPTS = 5
        RESULTS_PER_PAGE = 10
    turns:
      - In settings.py, let sessions last 45 minutes.
      - How large may an upload be?
      - Raise that to 25.
    expect:
      - name: uploads and sessions changed, and nothing else
        python: |
          import settings
          found = {name: value for name, value in vars(settings).items() if name.isupper()}
          assert found == {
              "SESSION_MINUTES": 45,
              "MAX_UPLOAD_MEGABYTES": 25,
              "MAX_LOGIN_ATTEMPTS": 5,
              "RESULTS_PER_PAGE": 10,
          }, found
