"""What the model is shown before each sentence. The text is fixed, so it stays in the cache."""

# Each label that the model may pick, with what it means to the agenda.
LABELS = {
    "reminder": "reminder",
    "release": "release",
    "deadline": "deadline",
    "expiry": "expiry",
    "demo": "demo",
    "promise": "promise",
    "temporary": "promise",
    "watch": "ongoing",
    "moved": "moved",
    "finished": "finished",
    "cancel": "cancelled",
}
NEED_A_TIME = {"reminder", "release", "deadline", "expiry", "demo", "moved"}
# A small model tells these apart from loose ends better than it does a bare "none".
NOTHING = ("task", "info")

INSTRUCTIONS = """Label what a programmer says to a coding assistant.
task: a request, question or bug report for the assistant.
info: a fact, the past, or another person's plan.
Other labels are things to come back to, as: label | subject | time"""

EXAMPLES = (
    ("Add a search box to the recipe page.", "task"),
    ("Look at the oven in 20 minutes.", "reminder | Look at the oven | in 20 minutes"),
    ("I'll label the jars later.", "promise | label the jars | -"),
    ("The shop goes live on Tuesday.", "release | The shop goes live | on Tuesday"),
    ("Make the banner disappear after 5 seconds.", "task"),
    ("Tom will paint the fence tomorrow.", "info"),
    ("The tax form is due by May 2.", "deadline | The tax form | by May 2"),
    ("Hide the map for now.", "temporary | Hide the map | -"),
    ("Keep an eye on the roof.", "watch | the roof | -"),
    ("The boiler is fixed now.", "finished | The boiler | -"),
    ("Why does the cart show the wrong total?", "task"),
    ("My permit runs out next month.", "expiry | My permit | next month"),
    ("No need to remind me about the rent.", "cancel | the rent | -"),
    ("I show the robot to the jury at 2pm.", "demo | show the robot | at 2pm"),
    ("The concert slipped to June 9.", "moved | The concert | June 9"),
    ("We opened the cafe on Monday.", "info"),
    ("I need a function that sorts the guests.", "task"),
    ("Ping me tomorrow about the flour.", "reminder | the flour | tomorrow"),
    ("Check that the form rejects empty names.", "task"),
    ("We should replace the sign someday.", "watch | replace the sign | -"),
    ("The menu is broken on phones.", "task"),
    ("I still have to call the bank.", "promise | call the bank | -"),
    ("She said she would order the seeds.", "info"),
    ("Change the footer to say we close on Sunday.", "task"),
    ("Remove the old price list.", "task"),
)
