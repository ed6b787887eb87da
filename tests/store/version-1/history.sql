BEGIN TRANSACTION;
CREATE TABLE events (
        id INTEGER PRIMARY KEY,
        stream TEXT NOT NULL,
        seq INTEGER NOT NULL,
        time REAL NOT NULL,
        type TEXT NOT NULL,
        data TEXT NOT NULL,
        UNIQUE (stream, seq)
    );
INSERT INTO "events" VALUES(1,'12bf63ffc8fb25d8',1,1.79827173089583683017e+09,'run_started','{"type":"run_started","request":"Renew a.txt","files":["a.txt"],"more_files":false,"references":[],"mode":"apply"}');
INSERT INTO "events" VALUES(2,'12bf63ffc8fb25d8',2,1.79827173091764187817e+09,'pass_finished','{"type":"pass_finished","reason":"complete","prompt_tokens":534,"evaluated_tokens":534,"generated_tokens":17,"seconds":0.004578536999815697}');
INSERT INTO "events" VALUES(3,'12bf63ffc8fb25d8',3,1.79827173110043954853e+09,'call_started','{"type":"call_started","tool":"edit_file","subject":"a.txt","head":"Action: edit_file a.txt\n<<<<<<< OLD\n","base":"01d09d19c2139a46aebfb577780d123d7396e97201bc7ead210a2ebff8239dee","base_lines":1,"resumes":false,"aside":false,"rewrites":false}');
INSERT INTO "events" VALUES(4,'12bf63ffc8fb25d8',4,1.79827173110635423662e+09,'body_grew','{"type":"body_grew","text":"old","by_model":true}');
INSERT INTO "events" VALUES(5,'12bf63ffc8fb25d8',5,1.79827173110727024079e+09,'body_grew','{"type":"body_grew","text":"\n","by_model":true}');
INSERT INTO "events" VALUES(6,'12bf63ffc8fb25d8',6,1.79827173110777688031e+09,'body_grew','{"type":"body_grew","text":"=","by_model":true}');
INSERT INTO "events" VALUES(7,'12bf63ffc8fb25d8',7,1.79827173110815072059e+09,'body_grew','{"type":"body_grew","text":"=","by_model":true}');
INSERT INTO "events" VALUES(8,'12bf63ffc8fb25d8',8,1.79827173110846328732e+09,'body_grew','{"type":"body_grew","text":"=","by_model":true}');
INSERT INTO "events" VALUES(9,'12bf63ffc8fb25d8',9,1.79827173110880184168e+09,'body_grew','{"type":"body_grew","text":"=","by_model":true}');
INSERT INTO "events" VALUES(10,'12bf63ffc8fb25d8',10,1.79827173110911941525e+09,'body_grew','{"type":"body_grew","text":"=","by_model":true}');
INSERT INTO "events" VALUES(11,'12bf63ffc8fb25d8',11,1.79827173110942268368e+09,'body_grew','{"type":"body_grew","text":"=","by_model":true}');
INSERT INTO "events" VALUES(12,'12bf63ffc8fb25d8',12,1.79827173110976505274e+09,'body_grew','{"type":"body_grew","text":"=","by_model":true}');
INSERT INTO "events" VALUES(13,'12bf63ffc8fb25d8',13,1.79827173111014533045e+09,'body_grew','{"type":"body_grew","text":"\n","by_model":true}');
INSERT INTO "events" VALUES(14,'12bf63ffc8fb25d8',14,1.79827173111047720907e+09,'body_grew','{"type":"body_grew","text":"new","by_model":true}');
INSERT INTO "events" VALUES(15,'12bf63ffc8fb25d8',15,1.7982717311109058857e+09,'body_grew','{"type":"body_grew","text":"\n","by_model":true}');
INSERT INTO "events" VALUES(16,'12bf63ffc8fb25d8',16,1.79827173111207365991e+09,'pass_finished','{"type":"pass_finished","reason":"ended","prompt_tokens":551,"evaluated_tokens":1,"generated_tokens":20,"seconds":0.007569410000087373}');
INSERT INTO "events" VALUES(17,'project',1,1.79827173111626982689e+09,'write_started','{"type":"write_started","change":{"path":"a.txt","hash":"7aa7a5359173d05b63cfd682e3c38487f3cb4f7f1d60659fe59fab1505977d4c","previous_hash":"01d09d19c2139a46aebfb577780d123d7396e97201bc7ead210a2ebff8239dee","lines":1,"added":1,"removed":1,"changed_ranges":[[1,1]]},"call":"12bf63ffc8fb25d8:1"}');
INSERT INTO "events" VALUES(18,'project',2,1.79827173111807012565e+09,'file_written','{"type":"file_written","change":{"path":"a.txt","hash":"7aa7a5359173d05b63cfd682e3c38487f3cb4f7f1d60659fe59fab1505977d4c","previous_hash":"01d09d19c2139a46aebfb577780d123d7396e97201bc7ead210a2ebff8239dee","lines":1,"added":1,"removed":1,"changed_ranges":[[1,1]]},"author":"agent","call":"12bf63ffc8fb25d8:1"}');
INSERT INTO "events" VALUES(19,'12bf63ffc8fb25d8',17,1.798271731118429184e+09,'call_finished','{"type":"call_finished","outcome":{"status":"ok","summary":"Edited a.txt: changed line 1.","detail":"","change":{"path":"a.txt","hash":"7aa7a5359173d05b63cfd682e3c38487f3cb4f7f1d60659fe59fab1505977d4c","previous_hash":"01d09d19c2139a46aebfb577780d123d7396e97201bc7ead210a2ebff8239dee","lines":1,"added":1,"removed":1,"changed_ranges":[[1,1]]},"view":null,"todos":null},"tail":">>>>>>> NEW","unfinished":false}');
INSERT INTO "events" VALUES(20,'12bf63ffc8fb25d8',18,1.79827173112063837048e+09,'file_checked','{"type":"file_checked","path":"a.txt","problems":[]}');
INSERT INTO "events" VALUES(21,'12bf63ffc8fb25d8',19,1.79827173112835597993e+09,'pass_finished','{"type":"pass_finished","reason":"complete","prompt_tokens":593,"evaluated_tokens":22,"generated_tokens":4,"seconds":0.002048080999884405}');
INSERT INTO "events" VALUES(22,'12bf63ffc8fb25d8',20,1.79827173112891888621e+09,'reply_started','{"type":"reply_started","head":"Action: reply\n"}');
INSERT INTO "events" VALUES(23,'12bf63ffc8fb25d8',21,1.79827173113414359086e+09,'reply_grew','{"type":"reply_grew","text":"Done"}');
INSERT INTO "events" VALUES(24,'12bf63ffc8fb25d8',22,1.79827173113493394849e+09,'reply_grew','{"type":"reply_grew","text":"."}');
INSERT INTO "events" VALUES(25,'12bf63ffc8fb25d8',23,1.79827173113564729688e+09,'pass_finished','{"type":"pass_finished","reason":"ended","prompt_tokens":597,"evaluated_tokens":1,"generated_tokens":2,"seconds":0.0030566929999622516}');
INSERT INTO "events" VALUES(26,'12bf63ffc8fb25d8',24,1.79827173113607311251e+09,'run_finished','{"status":"done","reason":"","files":["a.txt"],"failures":[],"problems":[],"continuations":0,"parts":0,"compactions":0,"model_characters":3,"prompt_tokens_evaluated":558,"generated_tokens":43,"peak_window_tokens":599,"seconds":0.24,"type":"run_finished"}');
CREATE TABLE versions (hash TEXT PRIMARY KEY, data BLOB NOT NULL);
INSERT INTO "versions" VALUES('01d09d19c2139a46aebfb577780d123d7396e97201bc7ead210a2ebff8239dee',X'6F6C640A');
INSERT INTO "versions" VALUES('7aa7a5359173d05b63cfd682e3c38487f3cb4f7f1d60659fe59fab1505977d4c',X'6E65770A');
CREATE INDEX events_by_type ON events (type, stream);
CREATE INDEX events_by_call ON events (json_extract(data, '$.call'))
        WHERE type IN ('write_started', 'file_written');
COMMIT;
PRAGMA user_version = 2;
