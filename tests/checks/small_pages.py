"""Small pages, right and wrong, in the varied ways that people and models write them."""

SHARE = """<h1>Share a cost</h1>
<label>Amount <input id="a" type="number" min="0"></label>
<label>Service % <input id="s" type="number" value="10"></label>
<label>Number of people <input id="p" type="number" min="1"></label>
<button id="go">Work it out</button><button type="button" id="clear">Clear</button><p id="out"></p>
<script>
go.onclick = () =>
  out.textContent = `Each pays $${(a.value * (1 + s.value / 100) / p.value).toFixed(2)}`;
document.getElementById("clear").onclick = () => { out.textContent = ""; };
</script>"""

# The same behaviour, with other ids, order, wording, field types and number format.
SHARE_OTHERWISE = """<form id="f"><button type="reset">Reset</button>
<input name="heads" placeholder="How many?"><input name="price" placeholder="Price">
<input name="extra" placeholder="Extra (percent)"><button>Split</button></form><div id="r"></div>
<script>
f.addEventListener("submit", (event) => {
  event.preventDefault();
  const each = Number(f.price.value) * (100 + Number(f.extra.value)) / 100 / Number(f.heads.value);
  r.innerHTML = `${f.heads.value} people: <b>${each}</b> a head`;
});
</script>"""

COUNTER = """<button onclick="show(n = 0)">Reset</button><button onclick="show(--n)">-</button>
<b id="v">0</b><button onclick="show(++n)">+</button>
<script>let n = 0; const show = () => v.textContent = n;</script>"""

STOPWATCH = """<p id="t">00:00</p><button id="halt">Stop</button><button id="begin">Start</button>
<button id="zero">Reset</button>
<script>
let seconds = 0, timer = null;
const draw = () => t.textContent = `00:${String(seconds).padStart(2, "0")}`;
begin.onclick = () => { timer ??= setInterval(() => { seconds++; draw(); }, 1000); };
halt.onclick = () => { clearInterval(timer); timer = null; };
zero.onclick = () => { seconds = 0; draw(); };
</script>"""

LIST = """<input id="what" placeholder="What needs doing?"><button id="add">Add</button><ul></ul>
<script>
const items = [], list = document.querySelector("ul");
const draw = () => list.innerHTML = items.map((item, i) =>
  `<li><input type="checkbox" onchange="this.parentNode.style.opacity = 0.5">${item}
   <button onclick="items.splice(${i}, 1); draw()">Delete</button></li>`).join("");
add.onclick = () => { if (what.value) items.push(what.value); what.value = ""; draw(); };
what.addEventListener("keypress", (event) => event.key === "Enter" && add.click());
</script>"""

# Nothing but the script says that the field wants a number.
CONVERTER = """<input id="c"><select id="u"><option>F</option><option>K</option></select>
<button onclick="convert()">Convert</button><input id="o" readonly>
<script>function convert() {
  const degrees = parseFloat(c.value);
  o.value = isNaN(degrees) ? "Enter degrees" : u.value === "F" ? degrees * 1.8 + 32 : degrees + 273;
}</script>"""

KEYPAD = """<input id="d"><div id="keys"></div>
<script>for (const key of "789/456*123-0.=+C") {
  const button = keys.appendChild(document.createElement("button"));
  button.textContent = key;
  button.onclick = () => d.value = key === "=" ? eval(d.value) : key === "C" ? "" : d.value + key;
}</script>"""

# Every control works, and none of them changes any text at once.
QUIET = """<style>.dark { background: #111; color: #eee } #menu { display: none }
@media (max-width: 600px) { #menu { display: block } nav:not(.open) { display: none } }</style>
<button id="menu" onclick="document.querySelector('nav').classList.toggle('open')">Menu</button>
<nav>In JavaScript, <code>null</code> is not undefined.</nav>
<button onclick="document.body.classList.toggle('dark')">Theme</button>
<button onclick="navigator.clipboard.writeText('x')">Copy</button>
<button onclick="localStorage.saved = 1">Save</button>
<button onclick="c.getContext('2d').fillRect(5, 5, 9, 1)">Draw</button><canvas id="c"></canvas>
<button onclick="setTimeout(() => later.hidden = false, 1500)">Wait</button><p id="later" hidden>Now
<button onclick="fetch('data.json').then((r) => r.json())
  .then((d) => later.append(d.n))">Load</button>
</p><button onclick="box.showModal()">Open</button>
<dialog id="box"><form method="dialog"><button>Close</button></form></dialog>
<button onclick="location.href = 'https://example.test/'">Leave</button>"""

FILTER = """<input type="search" id="q">
<ul><li>Oak <button onclick="alert(3)">Stock</button></li></ul>
<script>q.onkeyup = () => document.querySelectorAll("li").forEach(
  (row) => row.hidden = !row.textContent.includes(q.value));</script>"""

BOARD = """<style>#b div { width: 40px; height: 40px; cursor: pointer }</style><div id="b"></div>
<button id="roll">Roll</button><p id="now"></p>
<script>
b.innerHTML = "<div></div>".repeat(9);
b.addEventListener("click", (event) => event.target.textContent = "X");
roll.onclick = () => roll.title = Math.random();
setInterval(() => now.textContent = new Date().toLocaleTimeString(), 1000);
</script>"""

# A cell that is taken rightly does nothing.
CELLS = """<div id="b"></div><script>
const cells = ["", "", "", ""];
let turn = 0;
const draw = () => b.innerHTML = cells.map((mark, i) =>
  `<button onclick="cells[${i}] ||= 'XO'[turn++ % 2]; draw()">${mark}</button>`).join("");
draw();
</script>"""

FAULTY = """<input id="w" type="number"><p id="out"></p>
<button id="idle">Idle</button>
<button onclick="document.body.classList.toggle('dark')">Theme</button>
<button onclick="out.textContent = 'Twice: ' + w * 2">Double</button>
<button onclick="setTimeout(() => missing(), 900)">Later</button>
<form onsubmit="out.textContent = 'Sent'"><button>Send</button></form>
<a id="d" href="#nowhere">Down</a><img id="d" src="gone.png" alt="">
<button onclick="out.after(document.querySelector('.total')?.id ?? {})">Sum</button>"""

FROM_A_CDN = """<div id="app"><button @click="n++">More</button></div>
<script src="https://cdn.example.test/vue.js"></script>
<script>const { createApp } = window.Vue; createApp({}).mount("#app");</script>"""
