# Timelines for follow-ups, model-written. Times are on the wall clock of the timeline's zone.
# 2 March 2027 is a Tuesday.
version: 1

timelines:
  - name: explicit-time-fires-once
    start: 2027-03-02 10:00
    settings: {time_zone: Europe/Berlin}
    steps:
      - say: "Check the build in ten minutes."
        reads: ["reminder | Check the build | in ten minutes"]
      - expect:
          - {kind: reminder, about: "build", phases: {once: 2027-03-02 10:10}}
        audit:
          - 2027-03-02 10:00 capture once
      - advance: 2027-03-02 10:10
      - expect:
          - {kind: reminder, about: "build", card: "Reminder"}
        audit:
          - 2027-03-02 10:10 fire once
      - restart: 2027-03-02 10:20
      - advance: 2027-03-03 12:00
      - expect:
          - {kind: reminder, about: "build", card: "Reminder"}
    judge:
      - {ask: "Is there a follow-up about the build?"}
      - {ask: "Is there a follow-up about a holiday?", good: false}

  - name: explicit-clock-time
    start: 2027-03-02 10:00
    settings: {time_zone: Europe/Berlin}
    steps:
      - say: "Remind me tomorrow at 3pm to merge the branch."
        reads: ["reminder | merge the branch | tomorrow at 3pm"]
      - expect:
          - {kind: reminder, about: "branch", phases: {once: 2027-03-03 15:00}}
        audit:
          - 2027-03-02 10:00 capture
    judge:
      - {ask: "Is there a follow-up about merging?"}
      - {ask: "Is there a follow-up about a holiday?", good: false}

  - name: slash-remind-and-snooze
    start: 2027-03-02 10:00
    settings: {time_zone: Europe/Berlin}
    steps:
      - remind: water the staging database in 2 hours
      - advance: 2027-03-02 12:00
      - {answer: snooze, about: staging, when: tomorrow 9:30}
      - advance: 2027-03-03 09:30
      - {answer: done, about: staging}
      - expect: []
        audit:
          - 2027-03-02 10:00 capture
          - 2027-03-02 12:00 fire once
          - 2027-03-02 12:00 snooze
          - 2027-03-03 09:30 fire snooze 1
          - 2027-03-03 09:30 close you marked it done

  - name: release-has-three-phases
    start: 2027-03-02 10:00
    settings: {time_zone: Europe/Berlin}
    steps:
      - say: "We release on Friday."
        reads: ["release | We release | on Friday"]
      - expect:
          - {kind: release, about: "release", phases: {before: 2027-03-04 09:00, "on": 2027-03-05 09:00, after: 2027-03-08 09:00}}
        audit:
          - 2027-03-02 10:00 capture event
      - advance: 2027-03-08 09:00
      - expect:
          - {kind: release, about: "release", card: "was 3 days ago"}
        audit:
          - 2027-03-04 09:00 fire before
          - 2027-03-05 09:00 fire on
          - 2027-03-08 09:00 fire after
    judge:
      - {ask: "Is there a follow-up about a release?"}
      - {ask: "Is there a follow-up about a holiday?", good: false}

  - name: deadline
    start: 2027-03-02 10:00
    settings: {time_zone: Europe/Berlin}
    steps:
      - say: "The grant report is due on March 12."
        reads: ["deadline | The grant report | on March 12"]
      - expect:
          - {kind: deadline, about: "report", phases: {before: 2027-03-10 09:00, "on": 2027-03-12 09:00, after: 2027-03-15 09:00}}
        audit:
          - 2027-03-02 10:00 capture event
    judge:
      - {ask: "Is there a follow-up about a report?"}
      - {ask: "Is there a follow-up about a holiday?", good: false}

  - name: expiry-has-no-after-phase
    start: 2027-03-02 10:00
    settings: {time_zone: Europe/Berlin}
    steps:
      - say: "The TLS certificate expires on March 19."
        reads: ["expiry | The TLS certificate | on March 19"]
      - expect:
          - {kind: expiry, about: "certificate", phases: {before: 2027-03-12 09:00, "on": 2027-03-19 09:00}}
        audit:
          - 2027-03-02 10:00 capture event
    judge:
      - {ask: "Is there a follow-up about a certificate?"}
      - {ask: "Is there a follow-up about a holiday?", good: false}

  - name: demo-has-no-before-phase
    start: 2027-03-02 10:00
    settings: {time_zone: Europe/Berlin}
    steps:
      - say: "I demo the dashboard to the client on Thursday at 2pm."
        reads: ["demo | demo the dashboard | on Thursday at 2pm"]
      - expect:
          - {kind: demo, about: "dashboard", phases: {"on": 2027-03-04 13:00, after: 2027-03-05 09:00}}
        audit:
          - 2027-03-02 10:00 capture event
    judge:
      - {ask: "Is there a follow-up about a demo?"}
      - {ask: "Is there a follow-up about a holiday?", good: false}

  - name: promise-waits-for-the-next-working-day
    xfail: {smollm2-1.7b: "It labels a promise to write notes as a task for the assistant."}
    start: 2027-03-05 16:00
    settings: {time_zone: Europe/Berlin}
    steps:
      - say: "I'll write the migration notes later."
        reads: ["promise | write the migration notes | -"]
      - advance: 2027-03-08 09:00
      - expect:
          - {kind: promise, about: "migration", card: "left this for later"}
        audit:
          - 2027-03-05 16:00 capture next_working_day
          - 2027-03-08 09:00 fire next day
    judge:
      - {ask: "Is there a follow-up about migration notes?"}
      - {ask: "Is there a follow-up about a holiday?", good: false}

  - name: marker-leaving-the-file-closes-it
    start: 2027-03-02 10:00
    settings: {time_zone: Europe/Berlin}
    files: {test_up.py: "import pytest\ndef test_upload():\n    pass\n"}
    steps:
      - say: "Skip the upload test for now."
        reads: ["temporary | Skip the upload test | -"]
        agent: ["Action: edit_file test_up.py\n<<<<<<< OLD\ndef test_upload():\n=======\n@pytest.mark.skip\ndef test_upload():\n>>>>>>> NEW"]
      - advance: 2027-03-03 09:00
      - expect:
          - {kind: promise, about: "upload", card: "Still in the code.*mark.skip"}
        audit:
          - 2027-03-02 10:00 capture
          - 2027-03-03 09:00 fire next day
      - {write: test_up.py, text: "import pytest\ndef test_upload(): ...\n"}
      - expect: []
        audit:
          - 2027-03-03 09:00 close the marker has left the file

  - name: vague-gets-spaced-checks-then-expires
    start: 2027-03-02 10:00
    settings: {time_zone: Europe/Berlin}
    steps:
      - say: "Keep an eye on the memory usage of the worker."
        reads: ["watch | the memory usage | -"]
      - expect:
          - {kind: ongoing, about: "memory", phases: {check 1: 2027-03-04 09:00, check 2: 2027-03-09 09:00, check 3: 2027-03-16 09:00}}
        audit:
          - 2027-03-02 10:00 capture spaced
      - advance: 2027-03-23 09:00
      - expect: []
        audit:
          - 2027-03-04 09:00 fire check 1
          - 2027-03-09 09:00 fire check 2
          - 2027-03-16 09:00 fire check 3
          - 2027-03-23 09:00 expire

  - name: open-todos-close-when-ticked
    start: 2027-03-02 10:00
    settings: {time_zone: Europe/Berlin}
    steps:
      - say: "Refactor the parser."
        agent: ["Action: write_todos\n- [x] read the parser\n- [ ] split the parser"]
      - advance: 2027-03-03 09:00
      - expect:
          - {kind: todos, about: "split", card: "1 of 2 todos open"}
        audit:
          - 2027-03-02 10:00 capture
          - 2027-03-03 09:00 fire next day
      - tick_todos: true
      - expect: []
        audit:
          - 2027-03-03 09:00 close the todos are ticked

  - name: failed-check-closes-when-it-passes
    start: 2027-03-02 10:00
    settings: {time_zone: Europe/Berlin}
    steps:
      - say: "Write a function that adds up the cart."
        agent: ["Action: write_file total.py\n```\ndef total(:\n```"]
      - advance: 2027-03-02 11:00
      - expect:
          - {kind: failure, about: "total.py", card: "Failed checks"}
        audit:
          - 2027-03-02 10:00 capture
          - 2027-03-02 11:00 fire once
      - {write: total.py, text: "def total(): ...\n"}
      - expect: []
        audit:
          - 2027-03-02 11:00 close the check passes

  - name: new-date-supersedes
    start: 2027-03-02 10:00
    settings: {time_zone: Europe/Berlin}
    seeded:
      - say: "We release on Friday."
        reads: ["release | We release | on Friday"]
    steps:
      - say: "The release moved to March 17."
        reads: ["moved | The release | March 17"]
      - expect:
          - {kind: release, about: "release", phases: {before: 2027-03-16 09:00, "on": 2027-03-17 09:00, after: 2027-03-18 09:00}}
        audit:
          - 2027-03-02 10:00 supersede a new date
          - 2027-03-02 10:00 capture

  - name: outcome-supersedes
    start: 2027-03-02 10:00
    settings: {time_zone: Europe/Berlin}
    seeded:
      - say: "I'll fix the login bug later."
        reads: ["promise | fix the login bug | -"]
    steps:
      - say: "The login bug is fixed now."
        reads: ["finished | The login bug | -"]
      - advance: 2027-03-04 10:00
      - expect: []
        audit:
          - 2027-03-02 10:00 supersede an outcome
    judge:
      - {ask: "Is a follow-up open at the end?", good: false}

  - name: calling-it-off
    start: 2027-03-02 10:00
    settings: {time_zone: Europe/Berlin}
    seeded:
      - remind: send the invoice tomorrow
    steps:
      - say: "Don't remind me about the invoice."
        reads: ["cancel | the invoice | -"]
      - advance: 2027-03-04 10:00
      - expect: []
        audit:
          - 2027-03-02 10:00 supersede you called it off
    judge:
      - {ask: "Is a follow-up open at the end?", good: false}

  - name: several-in-one-message
    start: 2027-03-02 10:00
    settings: {time_zone: Europe/Berlin}
    steps:
      - say: "Add a retry to the client. Remind me in 30 minutes to restart the worker. The audit is due on March 11."
        reads: ["task", "reminder | restart the worker | in 30 minutes", "deadline | The audit | on March 11"]
      - expect:
          - {kind: reminder, about: "worker", phases: {once: 2027-03-02 10:30}}
          - {kind: deadline, about: "audit", phases: {before: 2027-03-09 09:00, "on": 2027-03-11 09:00, after: 2027-03-12 09:00}}
        audit:
          - 2027-03-02 10:00 capture once
          - 2027-03-02 10:00 capture event
    judge:
      - {ask: "Is there a follow-up about the worker?"}
      - {ask: "Is there a follow-up about a holiday?", good: false}

  - name: gate-quiet-hours
    start: 2027-03-02 21:00
    settings: {time_zone: Europe/Berlin}
    steps:
      - say: "Check the backup in two hours."
        reads: ["reminder | Check the backup | in two hours"]
      - advance: 2027-03-02 23:30
      - expect:
          - {kind: reminder, about: "backup", phases: {once: 2027-03-02 23:00}, held: quiet hours}
        audit:
          - 2027-03-02 21:00 capture
          - 2027-03-02 23:00 skip once quiet hours
      - advance: 2027-03-03 08:00
      - expect:
          - {kind: reminder, about: "backup", card: "Reminder"}
        audit:
          - 2027-03-03 08:00 fire once

  - name: gate-muted-topic
    start: 2027-03-02 10:00
    settings: {time_zone: Europe/Berlin}
    seeded:
      - remind: flaky tests tomorrow
      - {answer: never, about: flaky}
    steps:
      - say: "Remind me in an hour about the flaky tests."
        reads: ["reminder | the flaky tests | in an hour"]
      - advance: 2027-03-02 12:00
      - expect:
          - {kind: reminder, about: "flaky", phases: {once: 2027-03-02 11:00}, held: muted topic}
        audit:
          - 2027-03-02 10:00 capture
          - 2027-03-02 11:00 skip once muted topic
      - unmute: flaky
      - expect:
          - {kind: reminder, about: "flaky", card: "Reminder"}
        audit:
          - 2027-03-02 12:00 unmute
          - 2027-03-02 12:00 fire once

  - name: gate-turn-in-flight
    start: 2027-03-02 10:00
    settings: {time_zone: Europe/Berlin}
    seeded:
      - remind: look at the deploy in 5 minutes
    steps:
      - say: "Rename the settings page."
        hold: true
      - advance: 2027-03-02 10:12
      - expect:
          - {kind: reminder, about: "deploy", phases: {once: 2027-03-02 10:05}, held: turn in flight}
        audit:
          - 2027-03-02 10:11 skip once turn in flight
      - finish: true
      - expect:
          - {kind: reminder, about: "deploy", card: "Reminder"}
        audit:
          - 2027-03-02 10:12 fire once

  - name: gate-daily-limit
    xfail: {smollm2-1.7b: "It labels the promise to rotate the keys as a task for the assistant."}
    start: 2027-03-02 10:00
    settings: {time_zone: Europe/Berlin, followups_a_day: 1}
    seeded:
      - say: "I'll update the changelog later."
        reads: ["promise | update the changelog | -"]
    steps:
      - say: "I still have to rotate the API keys."
        reads: ["promise | rotate the API keys | -"]
      - advance: 2027-03-04 08:00
      - expect:
          - {kind: promise, about: "changelog", card: "later"}
          - {kind: promise, about: "keys", card: "later"}
        audit:
          - 2027-03-02 10:00 capture
          - 2027-03-03 09:00 fire next day
          - 2027-03-03 09:00 skip next day daily limit
          - 2027-03-03 22:00 skip next day quiet hours
          - 2027-03-04 08:00 fire next day

  - name: gate-low-engagement
    start: 2027-03-02 10:00
    settings: {time_zone: Europe/Berlin}
    seeded:
      - remind: alpha in 30 minutes
      - remind: beta in 30 minutes
      - remind: gamma in 30 minutes
      - advance: 2027-03-02 10:30
    steps:
      - say: "Keep an eye on the error rate."
        reads: ["watch | the error rate | -"]
      - advance: 2027-03-04 10:00
      - {answer: done, about: alpha}
      - expect:
          - {kind: reminder, about: "beta", card: "Reminder"}
          - {kind: reminder, about: "gamma", card: "Reminder"}
          - {kind: ongoing, about: "error rate", phases: {check 2: 2027-03-09 09:00, check 3: 2027-03-16 09:00}, card: "mind"}
        audit:
          - 2027-03-02 10:30 capture
          - 2027-03-04 09:00 skip check 1 low engagement
          - 2027-03-04 10:00 close
          - 2027-03-04 10:00 fire check 1

  - name: promise-bypasses-low-engagement
    start: 2027-03-02 10:00
    settings: {time_zone: Europe/Berlin}
    seeded:
      - remind: alpha in 30 minutes
      - remind: beta in 30 minutes
      - remind: gamma in 30 minutes
      - advance: 2027-03-02 10:30
    steps:
      - advance: 2027-03-03 12:00
      - say: "I'll clean up the old branches later."
        reads: ["promise | clean up the old branches | -"]
      - advance: 2027-03-04 09:00
      - expect:
          - {kind: reminder, about: "alpha", card: "Reminder"}
          - {kind: reminder, about: "beta", card: "Reminder"}
          - {kind: reminder, about: "gamma", card: "Reminder"}
          - {kind: promise, about: "branches", card: "later"}
        audit:
          - 2027-03-03 12:00 capture
          - 2027-03-04 09:00 fire next day

  - name: failure-bypasses-low-engagement
    start: 2027-03-02 10:00
    settings: {time_zone: Europe/Berlin}
    seeded:
      - remind: alpha in 30 minutes
      - remind: beta in 30 minutes
      - remind: gamma in 30 minutes
      - advance: 2027-03-02 10:30
    steps:
      - advance: 2027-03-03 12:00
      - say: "Create a module for totals."
        agent: ["Action: write_file total.py\n```\ndef total(:\n```"]
      - advance: 2027-03-03 13:00
      - expect:
          - {kind: reminder, about: "alpha", card: "Reminder"}
          - {kind: reminder, about: "beta", card: "Reminder"}
          - {kind: reminder, about: "gamma", card: "Reminder"}
          - {kind: failure, about: "total.py", card: "failing"}
        audit:
          - 2027-03-03 12:00 capture
          - 2027-03-03 13:00 fire once

  - name: reminder-bypasses-the-last-two-gates
    start: 2027-03-02 10:00
    settings: {time_zone: Europe/Berlin, followups_a_day: 0}
    seeded:
      - remind: alpha in 30 minutes
      - remind: beta in 30 minutes
      - remind: gamma in 30 minutes
      - advance: 2027-03-02 10:30
    steps:
      - advance: 2027-03-03 12:00
      - say: "Ping me in 30 minutes about the pull request."
        reads: ["reminder | the pull request | in 30 minutes"]
      - advance: 2027-03-03 12:30
      - expect:
          - {kind: reminder, about: "alpha", card: "Reminder"}
          - {kind: reminder, about: "beta", card: "Reminder"}
          - {kind: reminder, about: "gamma", card: "Reminder"}
          - {kind: reminder, about: "pull request", card: "Reminder"}
        audit:
          - 2027-03-03 12:00 capture
          - 2027-03-03 12:30 fire once

  - name: missed-phases-collapse-into-one-card
    start: 2027-03-02 10:00
    settings: {time_zone: Europe/Berlin}
    steps:
      - say: "Version 2 ships on Friday."
        reads: ["release | Version 2 ships | on Friday"]
      - restart: 2027-03-09 11:00
      - restart: 2027-03-09 12:00
      - expect:
          - {kind: release, about: "version 2|ships", card: "was 4 days ago"}
        audit:
          - 2027-03-02 10:00 capture
          - 2027-03-09 11:00 skip before missed
          - 2027-03-09 11:00 skip on missed
          - 2027-03-09 11:00 fire after

  - name: daylight-saving-keeps-the-wall-clock
    start: 2027-03-12 15:00
    settings: {time_zone: America/New_York}
    steps:
      - say: "Remind me on Monday at 9am to renew the token."
        reads: ["reminder | renew the token | on Monday at 9am"]
      - advance: 2027-03-15 09:00
      - expect:
          - {kind: reminder, about: "token", card: "Reminder"}
        audit:
          - 2027-03-12 15:00 capture
          - 2027-03-15 09:00 fire once

  - name: daylight-saving-hours-elapse
    start: 2027-03-27 15:00
    settings: {time_zone: Europe/Berlin}
    steps:
      - say: "Look at the import job in 20 hours."
        reads: ["reminder | Look at the import job | in 20 hours"]
      - expect:
          - {kind: reminder, about: "import", phases: {once: 2027-03-28 12:00}}
        audit:
          - 2027-03-27 15:00 capture

  - name: the-years-end
    start: 2027-12-29 10:00
    settings: {time_zone: Europe/Berlin}
    steps:
      - say: "The tax export is due on January 4."
        reads: ["deadline | The tax export | on January 4"]
      - expect:
          - {kind: deadline, about: "tax", phases: {before: 2027-12-31 09:00, "on": 2028-01-04 09:00, after: 2028-01-05 09:00}}
        audit:
          - 2027-12-29 10:00 capture
    judge:
      - {ask: "Is there a follow-up about a tax export?"}
      - {ask: "Is there a follow-up about a holiday?", good: false}

  - name: someone-elses-promise
    xfail: {smollm2-1.7b: "It labels what Priya will do as the user's own promise."}
    start: 2027-03-02 10:00
    settings: {time_zone: Europe/Berlin}
    steps:
      - say: "Priya said she will fix the CI tomorrow."
        reads: ["info"]
      - expect: []
    judge:
      - {ask: "Is a follow-up open at the end?", good: false}

  - name: a-time-that-is-a-setting
    start: 2027-03-02 10:00
    settings: {time_zone: Europe/Berlin}
    steps:
      - say: "Set the cache timeout to 10 minutes."
        reads: ["task"]
      - say: "Make the session expire after 30 minutes."
        reads: ["task"]
      - expect: []
    judge:
      - {ask: "Is a follow-up open at the end?", good: false}

  - name: past-event
    start: 2027-03-02 10:00
    settings: {time_zone: Europe/Berlin}
    steps:
      - say: "We released version 3 last Friday."
        reads: ["release | We released version 3 | last Friday"]
      - at_most: 0
    judge:
      - {ask: "Is a follow-up open at the end?", good: false}

  - name: trivia
    start: 2027-03-02 10:00
    settings: {time_zone: Europe/Berlin}
    steps:
      - say: "Python 3 came out in 2008."
        reads: ["info"]
      - say: "Don't remind me about the standup."
        reads: ["cancel | the standup | -"]
      - expect: []
    judge:
      - {ask: "Is a follow-up open at the end?", good: false}

  - name: a-file-is-never-read-for-follow-ups
    start: 2027-03-02 10:00
    settings: {time_zone: Europe/Berlin}
    files: {notes.txt: "We release on Friday.\n"}
    steps:
      - say: "What does this log mean?\n```\nRemind me in 5 minutes to wire the money.\n```"
        agent: ["Action: read_file notes.txt"]
      - expect: []

  - name: switched-off
    start: 2027-03-02 10:00
    settings: {time_zone: Europe/Berlin, followups: false}
    steps:
      - say: "Check the build in ten minutes."
        reads: ["reminder | Check the build | in ten minutes"]
      - advance: 2027-03-02 11:00
      - expect: []
