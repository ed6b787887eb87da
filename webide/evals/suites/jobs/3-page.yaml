# A small interactive page, judged by using it. The checks rely only on words that the request gives.
version: 1

cases:
  - name: page-trip-cost
    kind: page
    window: 4096
    bare: index.html
    file: index.html
    turns: >-
      Make index.html, a fuel calculator for road trips. It has three fields, in this order: the
      distance in km, the litres that the car uses per 100 km, and the price of a litre. A Calculate
      button shows the cost of the trip below them, with two decimals.
    expect:
      - name: a second calculation shows its own cost
        steps:
          - {fill: "input >> nth=0", text: "100"}
          - {fill: "input >> nth=1", text: "7"}
          - {fill: "input >> nth=2", text: "2"}
          - &calculate {click: "role=button[name=/calculate/i]"}
          - {fill: "input >> nth=0", text: "325"}
          - *calculate
        then: {text: '(?<![\d.])45[.,]50(?!\d)'}

  - name: page-guest-list
    kind: page
    window: 4096
    bare: index.html
    file: index.html
    turns: >-
      I need a guest list for a party, in index.html. I type a name and press Add, and it joins the
      list with a Remove button beside it. An empty name is ignored. Show how many are on the list,
      like "Guests: 3".
    expect:
      - name: three are added, an empty name is not, and the first is removed
        steps:
          - {fill: input, text: Ingrid}
          - &add {click: "role=button[name=/add/i]"}
          - {fill: input, text: ""}
          - *add
          - {fill: input, text: Tomasz}
          - *add
          - {fill: input, text: Wanjiru}
          - *add
          - {click: "role=button[name=/remove/i]"}
        then:
          - {text: 'guests:\s*2\b'}
          # The newest may stand first or last.
          - {text: '(?s)\A(?=.*Tomasz)(?!(?=.*Ingrid).*Wanjiru)(?=.*(Ingrid|Wanjiru))'}

  - name: page-scoreboard
    kind: page
    window: 4096
    bare: index.html
    file: index.html
    turns: >-
      Build a scoreboard for table football in index.html. It shows the score like "0 - 0", with the
      home side first. The buttons "Home goal" and "Away goal" each add one, and "New game" sets
      both back to zero.
    expect:
      - name: goals are counted from the start of a new game
        steps:
          - &home {click: "role=button[name=/home goal/i]"}
          - &away {click: "role=button[name=/away goal/i]"}
          - {click: "role=button[name=/new game/i]"}
          - *home
          - *away
          - *home
        then: {text: '\b2\s*[-–]\s*1\b'}
