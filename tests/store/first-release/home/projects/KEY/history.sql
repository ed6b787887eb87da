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
INSERT INTO "events" VALUES(1,'3d69c8bb928ec2c5',1,1.79858610318894076348e+09,'run_started','{"type":"run_started","request":"Raise the rate.","files":[".mcp.json","check.sh","draft.txt","notes.sh","prices.py"],"more_files":false,"references":[],"mode":"apply"}');
INSERT INTO "events" VALUES(2,'3d69c8bb928ec2c5',2,1.79858610342447185516e+09,'approval_requested','{"type":"approval_requested","approval":{"kind":"server","subject":"notes","reason":"sh notes.sh\nIt comes from this project''s .mcp.json. Allow it only if you trust that.","scope":"0a605831c4515f5f81ae4585"}}');
INSERT INTO "events" VALUES(3,'3d69c8bb928ec2c5',3,1.79858610342491436005e+09,'approval_answered','{"type":"approval_answered","answer":"always"}');
INSERT INTO "events" VALUES(4,'project',1,1.79858610342509174341e+09,'command_allowed','{"type":"command_allowed","command":"# server 0a605831c4515f5f81ae4585"}');
INSERT INTO "events" VALUES(5,'3d69c8bb928ec2c5',4,1.79858610529306101803e+09,'note_added','{"type":"note_added","title":"An MCP server is not available","text":"notes could not be used: Connection closed"}');
INSERT INTO "events" VALUES(6,'3d69c8bb928ec2c5',5,1.79858610532927560808e+09,'context_given','{"type":"context_given","source":"code","title":"Found code for the model in prices.py","text":"Project map:\nprices.py\ncheck.sh\nnotes.sh\n\nprices.py, from line 1:\n```\nRATE = 2\n```","keys":["map","code:Hit(path=''prices.py'', first=1, last=1)"],"versions":{}}');
INSERT INTO "events" VALUES(7,'3d69c8bb928ec2c5',6,1.79858610534845185274e+09,'pass_finished','{"type":"pass_finished","reason":"complete","prompt_tokens":585,"evaluated_tokens":585,"generated_tokens":17,"seconds":0.002953408000166746}');
INSERT INTO "events" VALUES(8,'3d69c8bb928ec2c5',7,1.79858610535280489918e+09,'call_started','{"type":"call_started","tool":"edit_file","subject":"prices.py","head":"Action: edit_file prices.py\n<<<<<<< OLD\n","base":"95d393bb3d95aac72a0ebb4f374ea38c6c9951f84f530efa1e020c76c1ba7aee","base_lines":1,"resumes":false,"aside":false,"rewrites":false}');
INSERT INTO "events" VALUES(9,'3d69c8bb928ec2c5',8,1.79858610536105751991e+09,'body_grew','{"type":"body_grew","text":"RATE","by_model":true}');
INSERT INTO "events" VALUES(10,'3d69c8bb928ec2c5',9,1.79858610536143207554e+09,'body_grew','{"type":"body_grew","text":" ","by_model":true}');
INSERT INTO "events" VALUES(11,'3d69c8bb928ec2c5',10,1.79858610536154413218e+09,'body_grew','{"type":"body_grew","text":"=","by_model":true}');
INSERT INTO "events" VALUES(12,'3d69c8bb928ec2c5',11,1.79858610536163473127e+09,'body_grew','{"type":"body_grew","text":" 2","by_model":true}');
INSERT INTO "events" VALUES(13,'3d69c8bb928ec2c5',12,1.79858610536172652243e+09,'body_grew','{"type":"body_grew","text":"\n","by_model":true}');
INSERT INTO "events" VALUES(14,'3d69c8bb928ec2c5',13,1.79858610536180591583e+09,'body_grew','{"type":"body_grew","text":"=","by_model":true}');
INSERT INTO "events" VALUES(15,'3d69c8bb928ec2c5',14,1.79858610536197805404e+09,'body_grew','{"type":"body_grew","text":"=","by_model":true}');
INSERT INTO "events" VALUES(16,'3d69c8bb928ec2c5',15,1.79858610536208677289e+09,'body_grew','{"type":"body_grew","text":"=","by_model":true}');
INSERT INTO "events" VALUES(17,'3d69c8bb928ec2c5',16,1.79858610536217784878e+09,'body_grew','{"type":"body_grew","text":"=","by_model":true}');
INSERT INTO "events" VALUES(18,'3d69c8bb928ec2c5',17,1.79858610536225700378e+09,'body_grew','{"type":"body_grew","text":"=","by_model":true}');
INSERT INTO "events" VALUES(19,'3d69c8bb928ec2c5',18,1.79858610536233854294e+09,'body_grew','{"type":"body_grew","text":"=","by_model":true}');
INSERT INTO "events" VALUES(20,'3d69c8bb928ec2c5',19,1.79858610536241912843e+09,'body_grew','{"type":"body_grew","text":"=","by_model":true}');
INSERT INTO "events" VALUES(21,'3d69c8bb928ec2c5',20,1.79858610536249327658e+09,'body_grew','{"type":"body_grew","text":"\n","by_model":true}');
INSERT INTO "events" VALUES(22,'3d69c8bb928ec2c5',21,1.79858610536257886884e+09,'body_grew','{"type":"body_grew","text":"RATE","by_model":true}');
INSERT INTO "events" VALUES(23,'3d69c8bb928ec2c5',22,1.79858610536267447474e+09,'body_grew','{"type":"body_grew","text":" ","by_model":true}');
INSERT INTO "events" VALUES(24,'3d69c8bb928ec2c5',23,1.79858610536276412004e+09,'body_grew','{"type":"body_grew","text":"=","by_model":true}');
INSERT INTO "events" VALUES(25,'3d69c8bb928ec2c5',24,1.79858610536285853389e+09,'body_grew','{"type":"body_grew","text":" 3","by_model":true}');
INSERT INTO "events" VALUES(26,'3d69c8bb928ec2c5',25,1.79858610536294245721e+09,'body_grew','{"type":"body_grew","text":"\n","by_model":true}');
INSERT INTO "events" VALUES(27,'3d69c8bb928ec2c5',26,1.79858610537239670752e+09,'pass_finished','{"type":"pass_finished","reason":"ended","prompt_tokens":602,"evaluated_tokens":1,"generated_tokens":26,"seconds":0.002704527999867423}');
INSERT INTO "events" VALUES(28,'project',2,1.79858610537433767314e+09,'write_started','{"type":"write_started","change":{"path":"prices.py","hash":"d42eee3ea765bd61025cd3e8855bddd2ea9a8b4a3c63219e3e5db4eb9fd74e4d","previous_hash":"95d393bb3d95aac72a0ebb4f374ea38c6c9951f84f530efa1e020c76c1ba7aee","lines":1,"added":1,"removed":1,"changed_ranges":[[1,1]]},"call":"3d69c8bb928ec2c5:2"}');
INSERT INTO "events" VALUES(29,'project',3,1.79858610538081789011e+09,'file_written','{"type":"file_written","change":{"path":"prices.py","hash":"d42eee3ea765bd61025cd3e8855bddd2ea9a8b4a3c63219e3e5db4eb9fd74e4d","previous_hash":"95d393bb3d95aac72a0ebb4f374ea38c6c9951f84f530efa1e020c76c1ba7aee","lines":1,"added":1,"removed":1,"changed_ranges":[[1,1]]},"author":"agent","call":"3d69c8bb928ec2c5:2"}');
INSERT INTO "events" VALUES(30,'3d69c8bb928ec2c5',27,1.79858610538106203076e+09,'call_finished','{"type":"call_finished","outcome":{"status":"ok","summary":"Edited prices.py: changed line 1.","detail":"","change":{"path":"prices.py","hash":"d42eee3ea765bd61025cd3e8855bddd2ea9a8b4a3c63219e3e5db4eb9fd74e4d","previous_hash":"95d393bb3d95aac72a0ebb4f374ea38c6c9951f84f530efa1e020c76c1ba7aee","lines":1,"added":1,"removed":1,"changed_ranges":[[1,1]]},"view":null,"todos":null},"tail":">>>>>>> NEW","unfinished":false}');
INSERT INTO "events" VALUES(31,'3d69c8bb928ec2c5',28,1.7985861053832538128e+09,'file_checked','{"type":"file_checked","path":"prices.py","problems":[]}');
INSERT INTO "events" VALUES(32,'3d69c8bb928ec2c5',29,1.79858610539646315579e+09,'pass_finished','{"type":"pass_finished","reason":"ended","prompt_tokens":650,"evaluated_tokens":22,"generated_tokens":8,"seconds":0.0007108190000053582}');
INSERT INTO "events" VALUES(33,'3d69c8bb928ec2c5',30,1.79858610539671707152e+09,'call_started','{"type":"call_started","tool":"run_command","subject":"sh check.sh","head":"Action: run_command sh check.sh","base":null,"base_lines":0,"resumes":false,"aside":false,"rewrites":false}');
INSERT INTO "events" VALUES(34,'3d69c8bb928ec2c5',31,1.79858610539828491208e+09,'approval_requested','{"type":"approval_requested","approval":{"kind":"command","subject":"sh check.sh","reason":"","scope":""}}');
INSERT INTO "events" VALUES(35,'3d69c8bb928ec2c5',32,1.79858610539859247205e+09,'approval_answered','{"type":"approval_answered","answer":"always"}');
INSERT INTO "events" VALUES(36,'project',4,1.79858610539871692653e+09,'command_allowed','{"type":"command_allowed","command":"sh check.sh"}');
INSERT INTO "events" VALUES(37,'3d69c8bb928ec2c5',33,1.79858610542125201218e+09,'output_grew','{"type":"output_grew","text":"checked\n"}');
INSERT INTO "events" VALUES(38,'3d69c8bb928ec2c5',34,1.79858610542172980308e+09,'call_finished','{"type":"call_finished","outcome":{"status":"ok","summary":"`sh check.sh` succeeded.","detail":"checked","change":null,"view":null,"todos":null},"tail":"","unfinished":false}');
INSERT INTO "events" VALUES(39,'3d69c8bb928ec2c5',35,1.7985861054404325485e+09,'pass_finished','{"type":"pass_finished","reason":"complete","prompt_tokens":683,"evaluated_tokens":25,"generated_tokens":4,"seconds":0.0012015989998417353}');
INSERT INTO "events" VALUES(40,'3d69c8bb928ec2c5',36,1.79858610544085621837e+09,'reply_started','{"type":"reply_started","head":"Action: reply\n"}');
INSERT INTO "events" VALUES(41,'3d69c8bb928ec2c5',37,1.79858610544357395174e+09,'reply_grew','{"type":"reply_grew","text":"Raised"}');
INSERT INTO "events" VALUES(42,'3d69c8bb928ec2c5',38,1.79858610544409918785e+09,'reply_grew','{"type":"reply_grew","text":"."}');
INSERT INTO "events" VALUES(43,'3d69c8bb928ec2c5',39,1.79858610545075654979e+09,'pass_finished','{"type":"pass_finished","reason":"ended","prompt_tokens":687,"evaluated_tokens":1,"generated_tokens":2,"seconds":0.007933674000014435}');
INSERT INTO "events" VALUES(44,'3d69c8bb928ec2c5',40,1.7985861054510924816e+09,'run_finished','{"status":"done","reason":"","files":["prices.py"],"failures":[],"problems":[],"continuations":0,"parts":0,"compactions":0,"model_characters":8,"prompt_tokens_evaluated":634,"generated_tokens":57,"peak_window_tokens":689,"seconds":2.26,"type":"run_finished"}');
INSERT INTO "events" VALUES(45,'c4e23434107ae3d6',1,1.79858610545770502089e+09,'run_started','{"type":"run_started","request":"Write a.txt","files":[".mcp.json","check.sh","draft.txt","notes.sh","prices.py"],"more_files":false,"references":[],"mode":"apply"}');
INSERT INTO "events" VALUES(46,'c4e23434107ae3d6',2,1.79858610549747133253e+09,'note_added','{"type":"note_added","title":"An MCP server is not available","text":"notes could not be used: Connection closed"}');
INSERT INTO "events" VALUES(47,'c4e23434107ae3d6',3,1.79858610552843785281e+09,'pass_finished','{"type":"pass_finished","reason":"complete","prompt_tokens":551,"evaluated_tokens":10,"generated_tokens":10,"seconds":0.001414526999951704}');
INSERT INTO "events" VALUES(48,'c4e23434107ae3d6',4,1.7985861055304458141e+09,'call_started','{"type":"call_started","tool":"write_file","subject":"a.txt","head":"Action: write_file a.txt\n```\n","base":null,"base_lines":0,"resumes":false,"aside":false,"rewrites":false}');
INSERT INTO "events" VALUES(49,'c4e23434107ae3d6',5,1.79858610553760910034e+09,'body_grew','{"type":"body_grew","text":"é","by_model":true}');
INSERT INTO "events" VALUES(50,'c4e23434107ae3d6',6,1.79858610553800392153e+09,'body_grew','{"type":"body_grew","text":"\n","by_model":true}');
INSERT INTO "events" VALUES(51,'c4e23434107ae3d6',7,1.79858610554869651791e+09,'pass_finished','{"type":"pass_finished","reason":"ended","prompt_tokens":561,"evaluated_tokens":1,"generated_tokens":4,"seconds":0.0016517889998795}');
INSERT INTO "events" VALUES(52,'project',5,1.79858610555063390726e+09,'write_started','{"type":"write_started","change":{"path":"a.txt","hash":"edd3a863872a04239eb29ad4bc12fc892b3d4ae57cc7e786a3697816f8e141c2","previous_hash":null,"lines":1,"added":1,"removed":0,"changed_ranges":[[1,1]]},"call":"c4e23434107ae3d6:1"}');
INSERT INTO "events" VALUES(53,'project',6,1.79858610555657076838e+09,'file_written','{"type":"file_written","change":{"path":"a.txt","hash":"edd3a863872a04239eb29ad4bc12fc892b3d4ae57cc7e786a3697816f8e141c2","previous_hash":null,"lines":1,"added":1,"removed":0,"changed_ranges":[[1,1]]},"author":"agent","call":"c4e23434107ae3d6:1"}');
INSERT INTO "events" VALUES(54,'c4e23434107ae3d6',8,1.79858610555690026288e+09,'call_finished','{"type":"call_finished","outcome":{"status":"ok","summary":"Wrote a.txt (1 line).","detail":"","change":{"path":"a.txt","hash":"edd3a863872a04239eb29ad4bc12fc892b3d4ae57cc7e786a3697816f8e141c2","previous_hash":null,"lines":1,"added":1,"removed":0,"changed_ranges":[[1,1]]},"view":null,"todos":null},"tail":"```","unfinished":false}');
INSERT INTO "events" VALUES(55,'c4e23434107ae3d6',9,1.79858610555839180944e+09,'file_checked','{"type":"file_checked","path":"a.txt","problems":[]}');
INSERT INTO "events" VALUES(56,'c4e23434107ae3d6',10,1.79858610557430124285e+09,'pass_finished','{"type":"pass_finished","reason":"complete","prompt_tokens":588,"evaluated_tokens":23,"generated_tokens":4,"seconds":0.0015876850000040577}');
INSERT INTO "events" VALUES(57,'c4e23434107ae3d6',11,1.79858610557473468779e+09,'reply_started','{"type":"reply_started","head":"Action: reply\n"}');
INSERT INTO "events" VALUES(58,'c4e23434107ae3d6',12,1.79858610558134818071e+09,'reply_grew','{"type":"reply_grew","text":"Written"}');
INSERT INTO "events" VALUES(59,'c4e23434107ae3d6',13,1.79858610558169150356e+09,'reply_grew','{"type":"reply_grew","text":"."}');
INSERT INTO "events" VALUES(60,'c4e23434107ae3d6',14,1.79858610558210277557e+09,'pass_finished','{"type":"pass_finished","reason":"ended","prompt_tokens":592,"evaluated_tokens":1,"generated_tokens":2,"seconds":0.0012634409999918716}');
INSERT INTO "events" VALUES(61,'c4e23434107ae3d6',15,1.7985861055823440551e+09,'run_finished','{"status":"done","reason":"","files":["a.txt"],"failures":[],"problems":[],"continuations":0,"parts":0,"compactions":0,"model_characters":2,"prompt_tokens_evaluated":35,"generated_tokens":20,"peak_window_tokens":594,"seconds":0.12,"type":"run_finished"}');
INSERT INTO "events" VALUES(62,'c4e23434107ae3d6',16,1.79858610673435211175e+09,'conversation_renamed','{"type":"conversation_renamed","title":"Notes"}');
INSERT INTO "events" VALUES(63,'project',7,1.79858610742848777771e+09,'file_written','{"type":"file_written","change":{"path":".continuity/decisions.json","hash":"0f61cc98592271269b6780cd250a7b1d8985605136dfb62b62a51869967bd35b","previous_hash":null,"lines":13,"added":13,"removed":0,"changed_ranges":[[1,13]]},"author":"user","call":null}');
CREATE TABLE versions (hash TEXT PRIMARY KEY, data BLOB NOT NULL);
INSERT INTO "versions" VALUES('95d393bb3d95aac72a0ebb4f374ea38c6c9951f84f530efa1e020c76c1ba7aee',X'52415445203D20320A');
INSERT INTO "versions" VALUES('d42eee3ea765bd61025cd3e8855bddd2ea9a8b4a3c63219e3e5db4eb9fd74e4d',X'52415445203D20330A');
INSERT INTO "versions" VALUES('edd3a863872a04239eb29ad4bc12fc892b3d4ae57cc7e786a3697816f8e141c2',X'C3A90A');
INSERT INTO "versions" VALUES('0f61cc98592271269b6780cd250a7b1d8985605136dfb62b62a51869967bd35b',X'5B0A20207B0A20202020226964223A2022686F772D6172652D7072696365732D6B6570742D37626161222C0A20202020227175657374696F6E223A2022486F772061726520707269636573206B6570743F222C0A2020202022616E73776572223A2022496E2063656E74732E222C0A202020202274616773223A205B5D2C0A202020202266696C6573223A205B0A202020202020227072696365732E7079220A202020205D2C0A202020202274696D657374616D70223A2022323032362D31322D32395432333A31353A30375A222C0A2020202022737461747573223A2022616374697665220A20207D0A5D0A');
CREATE INDEX events_by_type ON events (type, stream);
CREATE INDEX events_by_call ON events (json_extract(data, '$.call'))
        WHERE type IN ('write_started', 'file_written');
COMMIT;
PRAGMA user_version = 2;
