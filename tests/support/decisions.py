import json

PATH = ".continuity/decisions.json"
RECORDS = [
    {"id": "old", "question": "Which cache?", "answer": "Memcached.", "files": ["cache/**"]}
    | {"status": "superseded", "supersededBy": "new"},
    {
        "id": "new",
        "question": "Where is hot data kept?",
        "answer": "In Redis.",
        "supersedes": "old",
    },
    {"id": "cents", "question": "How is money stored?", "answer": "As whole cents, crème."}
    | {"files": ["billing/*.py", "app/[id]/page.js"], "tags": ["prices"], "owner": {"team": 7}},
]
DECISIONS = json.dumps(RECORDS, indent=4, ensure_ascii=False)
