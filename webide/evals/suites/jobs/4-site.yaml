# An everyday change to a site: the change is made, and the rest is kept.
version: 1

projects:
  bike-shop:
    index.html: |
      <!doctype html>
      <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <title>Spoke and Chain</title>
        <link rel="stylesheet" href="style.css">
      </head>
      <body>
        <nav><a href="index.html">Home</a> <a href="prices.html">Prices</a></nav>
        <h1>Spoke and Chain</h1>
        <p class="intro">Bicycles mended while you wait.</p>
        <div class="cards">
          <div class="card"><h2>Repairs</h2><p>Most are done the same day.</p></div>
          <div class="card"><h2>Hire</h2><p>City bikes by the hour.</p></div>
          <div class="card"><h2>Classes</h2><p>Learn to look after your own.</p></div>
        </div>
        <a class="button" href="prices.html">See our prices</a>
        <footer>12 Mill Lane. Call <a href="tel:01632960114">01632 960114</a>.</footer>
      </body>
      </html>
    prices.html: |
      <!doctype html>
      <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <title>Prices at Spoke and Chain</title>
        <link rel="stylesheet" href="style.css">
      </head>
      <body>
        <nav><a href="index.html">Home</a> <a href="prices.html">Prices</a></nav>
        <h1>Prices</h1>
        <table>
          <tr><th>Work</th><th>Price</th></tr>
          <tr><td>Puncture</td><td>£12</td></tr>
          <tr><td>New chain</td><td>£28</td></tr>
          <tr><td>Full service</td><td>£65</td></tr>
        </table>
        <footer>12 Mill Lane. Call <a href="tel:01632960114">01632 960114</a>.</footer>
      </body>
      </html>
    style.css: |
      body {
        margin: 16px;
        font-family: Georgia, serif;
      }

      h1 {
        color: #1d4e3f;
        font-size: 32px;
      }

      .intro {
        font-size: 18px;
      }

      .cards {
        display: grid;
        grid-template-columns: 1fr 1fr 1fr;
        gap: 12px;
      }

      .card {
        padding: 12px;
        background: #eef5f1;
      }

      .button {
        display: inline-block;
        margin: 16px 0;
        padding: 8px 16px;
        background: #1d4e3f;
        color: white;
      }

      footer {
        font-size: 14px;
      }

cases:
  - name: site-new-price
    kind: site
    window: 4096
    project: bike-shop
    bare: prices.html
    file: prices.html
    turns: Add "Wheel truing" to the table in prices.html. It costs £18.
    expect:
      - name: the table has the new row
        matches: '(?is)<table.*<tr>\s*<td>Wheel truing</td>\s*<td>(£|&pound;)18(\.00)?</td>\s*</tr>.*</table>'
      - {name: it has one row more, matches: '<tr\b', count: 5}
      - name: the rest is kept
        contains: [style.css, ">Home</a>", "<h1>Prices</h1>", Puncture, £12, New chain, £28, Full service, £65, 12 Mill Lane]
      - unchanged: [index.html, style.css]

  - name: site-new-phone
    kind: site
    window: 4096
    project: bike-shop
    turns: Our phone number has changed to 01632 960877. Update the site.
    expect:
      - {file: index.html, matches: &new 'href="tel:[+\d ]*960877">01632 960877</a>'}
      - {file: prices.html, matches: *new}
      - {file: index.html, only_lines_changed: "960114"}
      - {file: prices.html, only_lines_changed: "960114"}
      - {file: index.html, matches: "12 Mill Lane(?!.*960114)"}
      - {file: prices.html, matches: "12 Mill Lane(?!.*960114)"}
      - unchanged: style.css

  - name: site-cards-on-phones
    kind: site
    window: 4096
    project: bike-shop
    bare: style.css
    file: index.html
    turns: >-
      The three cards on the home page are squeezed on my phone. Put them one below the other on
      screens narrower than 600px, and leave them side by side on wider ones.
    expect:
      - name: on a phone each card has the width to itself
        steps: {viewport: [375, 740]}
        then: {style: width, of: .card, matching: '(2[5-9]\d|3[0-4]\d)(\.\d+)?px'}
      - name: on a laptop nothing has changed
        steps: {viewport: [1280, 800]}
        then:
          - {style: width, of: .card, matching: '(3[5-9]\d|40\d)(\.\d+)?px'}
          - {visible: .card, count: 3}
          - {style: background-color, of: .card, matching: 'rgb\(238, 245, 241\)'}
          - {style: background-color, of: .button, matching: 'rgb\(29, 78, 63\)'}
          - {style: font-size, of: footer, matching: 14px}
          - {style: font-family, matching: "Georgia, serif"}
