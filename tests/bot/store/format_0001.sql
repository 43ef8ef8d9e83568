-- Written by commit 8fd9b90. format_0001.json holds what Telegram kept of the same chats.
BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE answers (
	quiz_id TEXT NOT NULL, 
	user_id BIGINT NOT NULL, 
	name TEXT, 
	option INTEGER, 
	PRIMARY KEY (quiz_id, user_id), 
	FOREIGN KEY(quiz_id) REFERENCES quizzes (id) ON DELETE CASCADE
);
INSERT INTO "answers" VALUES('iMvD0gbMqFXg8YfS',5,'Member 5',1);
CREATE TABLE cards (
	chat_id BIGINT NOT NULL, 
	message_id BIGINT NOT NULL, 
	user_id BIGINT, 
	source_id BIGINT, 
	recipe_id TEXT, 
	expires DOUBLE NOT NULL, 
	PRIMARY KEY (chat_id, message_id)
);
INSERT INTO "cards" VALUES(1,2,1,1,NULL,1.80167358298001265524e+09);
INSERT INTO "cards" VALUES(1,6,1,5,'bBdamcXus_zVqzlo',1.80167358609066987039e+09);
INSERT INTO "cards" VALUES(1,12,1,11,'6Pv5LE0evO0WwLqy',1.80167358610529661179e+09);
INSERT INTO "cards" VALUES(2,17,2,16,NULL,1.80167358616401743895e+09);
INSERT INTO "cards" VALUES(3,24,3,23,NULL,1801673586.20955);
INSERT INTO "cards" VALUES(-1,31,2,NULL,'63FV8Vq8QDhijKY5',1.8016735864540686607e+09);
INSERT INTO "cards" VALUES(2,36,2,35,NULL,1.8016735865161087513e+09);
INSERT INTO "cards" VALUES(3,43,3,42,NULL,1.80167358654431414601e+09);
INSERT INTO "cards" VALUES(4,47,4,46,NULL,1.80167358654962110522e+09);
CREATE TABLE dialogues (
	chat_id BIGINT NOT NULL, 
	user_id BIGINT NOT NULL, 
	state JSON, 
	expires DOUBLE NOT NULL, 
	PRIMARY KEY (chat_id, user_id)
);
CREATE TABLE inbox (
	id BIGINT NOT NULL, 
	lane TEXT, 
	chat_id BIGINT, 
	request TEXT, 
	due DOUBLE, 
	attempts INTEGER, 
	expires DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "inbox" VALUES(38,'7:7',7,'{"kind":"message","text":"20 5 10 15","chat_id":7,"user_id":7,"user_name":"Member 7","language":"en","is_group":false,"thread_id":null,"message_id":50,"files":[],"quoted":null,"has_other_media":false,"is_cut":false,"is_addressed":false,"reference":""}',1.79908158768714880942e+09,1,1.79916798658343791961e+09);
INSERT INTO "inbox" VALUES(39,'7:7',7,'{"kind":"message","text":"62 7 11 20","chat_id":7,"user_id":7,"user_name":"Member 7","language":"en","is_group":false,"thread_id":null,"message_id":51,"files":[],"quoted":null,"has_other_media":false,"is_cut":false,"is_addressed":false,"reference":""}',0.0,0,1.79916798658343791961e+09);
CREATE TABLE items (
	round_id TEXT NOT NULL, 
	item INTEGER NOT NULL, 
	name TEXT, 
	text TEXT, 
	PRIMARY KEY (round_id, item), 
	FOREIGN KEY(round_id) REFERENCES rounds (id) ON DELETE CASCADE
);
INSERT INTO "items" VALUES('LXwYw_Ao8nV_cr7y',0,'1','Answer 0');
INSERT INTO "items" VALUES('LXwYw_Ao8nV_cr7y',1,'2','Answer 1');
INSERT INTO "items" VALUES('LXwYw_Ao8nV_cr7y',2,'3','Answer 2');
INSERT INTO "items" VALUES('LXwYw_Ao8nV_cr7y',3,'4','Answer 3');
INSERT INTO "items" VALUES('ljuR7tHSGi8c-ja5',0,'1','Answer 0');
INSERT INTO "items" VALUES('ljuR7tHSGi8c-ja5',1,'2','Answer 1');
INSERT INTO "items" VALUES('ljuR7tHSGi8c-ja5',2,'3','Answer 2');
INSERT INTO "items" VALUES('ljuR7tHSGi8c-ja5',3,'4','Answer 3');
CREATE TABLE members (
	round_id TEXT NOT NULL, 
	user_id BIGINT NOT NULL, 
	name TEXT, 
	PRIMARY KEY (round_id, user_id), 
	FOREIGN KEY(round_id) REFERENCES rounds (id) ON DELETE CASCADE
);
INSERT INTO "members" VALUES('LXwYw_Ao8nV_cr7y',2,'Member 2');
INSERT INTO "members" VALUES('LXwYw_Ao8nV_cr7y',3,'Member 3');
INSERT INTO "members" VALUES('ljuR7tHSGi8c-ja5',2,'Member 2');
INSERT INTO "members" VALUES('ljuR7tHSGi8c-ja5',3,'Member 3');
CREATE TABLE quizzes (
	id TEXT NOT NULL, 
	chat_id BIGINT, 
	teacher_id BIGINT, 
	level TEXT, 
	seed BIGINT, 
	correct INTEGER, 
	language TEXT, 
	poll_id TEXT, 
	message_id BIGINT, 
	is_closed BOOLEAN, 
	expires DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "quizzes" VALUES('iMvD0gbMqFXg8YfS',-3,4,'medium',14455212912824,1,'en','49',49,0,1.80167358655865335465e+09);
CREATE TABLE ratings (
	round_id TEXT NOT NULL, 
	user_id BIGINT NOT NULL, 
	item INTEGER NOT NULL, 
	category INTEGER, 
	PRIMARY KEY (round_id, user_id, item), 
	FOREIGN KEY(round_id) REFERENCES rounds (id) ON DELETE CASCADE
);
INSERT INTO "ratings" VALUES('LXwYw_Ao8nV_cr7y',2,1,0);
INSERT INTO "ratings" VALUES('LXwYw_Ao8nV_cr7y',2,0,0);
INSERT INTO "ratings" VALUES('LXwYw_Ao8nV_cr7y',2,2,1);
INSERT INTO "ratings" VALUES('LXwYw_Ao8nV_cr7y',2,3,1);
INSERT INTO "ratings" VALUES('LXwYw_Ao8nV_cr7y',3,1,1);
INSERT INTO "ratings" VALUES('LXwYw_Ao8nV_cr7y',3,2,1);
INSERT INTO "ratings" VALUES('LXwYw_Ao8nV_cr7y',3,0,0);
INSERT INTO "ratings" VALUES('LXwYw_Ao8nV_cr7y',3,3,1);
INSERT INTO "ratings" VALUES('ljuR7tHSGi8c-ja5',2,2,1);
INSERT INTO "ratings" VALUES('ljuR7tHSGi8c-ja5',2,0,0);
INSERT INTO "ratings" VALUES('ljuR7tHSGi8c-ja5',2,1,0);
INSERT INTO "ratings" VALUES('ljuR7tHSGi8c-ja5',2,3,1);
INSERT INTO "ratings" VALUES('ljuR7tHSGi8c-ja5',3,3,1);
INSERT INTO "ratings" VALUES('ljuR7tHSGi8c-ja5',3,1,1);
CREATE TABLE recipes (
	id TEXT NOT NULL, 
	chat_id BIGINT, 
	user_id BIGINT, 
	body JSON, 
	expires DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "recipes" VALUES('2Q-wl1iiyj8UDoC4',1,1,'{"text": "", "files": [{"id": "file5", "name": "screen.csv", "size": 372}], "round_id": null, "round_raters": 0, "options": {}, "steps": [], "wants_more_files": false}',1.80167358595447874066e+09);
INSERT INTO "recipes" VALUES('T25TNDRCUiJsJqY5',1,1,'{"text": "", "files": [{"id": "file5", "name": "screen.csv", "size": 372}], "round_id": null, "round_raters": 0, "options": {}, "steps": [[{"layout": "rows"}, "card"], [{"level": "nominal"}, "card"]], "wants_more_files": false}',1.80167358598970103267e+09);
INSERT INTO "recipes" VALUES('lIZsWQlAvlAHY-n2',1,1,'{"text": "", "files": [{"id": "file5", "name": "screen.csv", "size": 372}], "round_id": null, "round_raters": 0, "options": {}, "steps": [[{}, "merge:0"], [{}, "merge:1"], [{}, "merge:2"]], "wants_more_files": false}',1.80167358602252101898e+09);
INSERT INTO "recipes" VALUES('zcMEFzY5EbJ-KHB_',1,1,'{"text": "", "files": [{"id": "file5", "name": "screen.csv", "size": 372}], "round_id": null, "round_raters": 0, "options": {}, "steps": [[{"merge": "#3>#1"}, "card"], [{"merge": "#3>#2"}, "card"]], "wants_more_files": false}',1.80167358605604887005e+09);
INSERT INTO "recipes" VALUES('bBdamcXus_zVqzlo',1,1,'{"text": "", "files": [{"id": "file5", "name": "screen.csv", "size": 372}], "round_id": null, "round_raters": 0, "options": {"merge": "#3>#2"}, "steps": [], "wants_more_files": false}',1.80167358608649396892e+09);
INSERT INTO "recipes" VALUES('6Pv5LE0evO0WwLqy',1,1,'{"text": "40 10 5 45", "files": [], "round_id": null, "round_raters": 0, "options": {}, "steps": [], "wants_more_files": false}',1.80167358610200572018e+09);
INSERT INTO "recipes" VALUES('63FV8Vq8QDhijKY5',-1,2,'{"text": "", "files": [], "round_id": "LXwYw_Ao8nV_cr7y", "round_raters": 2, "options": {}, "steps": [], "wants_more_files": false}',1.80167358645052647593e+09);
INSERT INTO "recipes" VALUES('qJsnut64yAxqA1L2',7,7,'{"text": "20 5 10 15", "files": [], "round_id": null, "round_raters": 0, "options": {}, "steps": [], "wants_more_files": false}',1.80167358658993124968e+09);
CREATE TABLE rounds (
	id TEXT NOT NULL, 
	chat_id BIGINT, 
	thread_id BIGINT, 
	source_id BIGINT, 
	organiser_id BIGINT, 
	language TEXT, 
	categories JSON, 
	size INTEGER, 
	message_id BIGINT, 
	is_closed BOOLEAN, 
	is_delivered BOOLEAN, 
	has_news BOOLEAN, 
	shown_at DOUBLE, 
	expires DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "rounds" VALUES('LXwYw_Ao8nV_cr7y',-1,NULL,13,2,'en','["yes", "no"]',4,14,1,1,1,0.0,1.8016735861100671291e+09);
INSERT INTO "rounds" VALUES('ljuR7tHSGi8c-ja5',-2,NULL,32,2,'en','["yes", "no"]',4,33,0,0,0,1.79908158685134863859e+09,1.80167358646936821937e+09);
CREATE TABLE seen (
	id BIGINT NOT NULL, 
	expires DOUBLE NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "seen" VALUES(1,1.79916798286569905285e+09);
INSERT INTO "seen" VALUES(2,1.79916798294338488575e+09);
INSERT INTO "seen" VALUES(3,1.79916798296305227274e+09);
INSERT INTO "seen" VALUES(4,1.79916798298100543028e+09);
INSERT INTO "seen" VALUES(5,1.7991679859605910778e+09);
INSERT INTO "seen" VALUES(6,1.79916798599543118473e+09);
INSERT INTO "seen" VALUES(7,1.79916798602794075008e+09);
INSERT INTO "seen" VALUES(8,1.79916798606161618232e+09);
INSERT INTO "seen" VALUES(9,1.79916798609144759179e+09);
INSERT INTO "seen" VALUES(10,1.79916798610616397854e+09);
INSERT INTO "seen" VALUES(11,1.79916798611684012419e+09);
INSERT INTO "seen" VALUES(12,1.79916798612393951414e+09);
INSERT INTO "seen" VALUES(13,1799167986.13288);
INSERT INTO "seen" VALUES(14,1.79916798614227771762e+09);
INSERT INTO "seen" VALUES(15,1.79916798614998269074e+09);
INSERT INTO "seen" VALUES(16,1.79916798615898132322e+09);
INSERT INTO "seen" VALUES(17,1.79916798616486740109e+09);
INSERT INTO "seen" VALUES(18,1.79916798617142415046e+09);
INSERT INTO "seen" VALUES(19,1.79916798617858958247e+09);
INSERT INTO "seen" VALUES(20,1.79916798618690395358e+09);
INSERT INTO "seen" VALUES(21,1.7991679861952064038e+09);
INSERT INTO "seen" VALUES(22,1.79916798620345807068e+09);
INSERT INTO "seen" VALUES(23,1.79916798621010231976e+09);
INSERT INTO "seen" VALUES(24,1.79916798646587586404e+09);
INSERT INTO "seen" VALUES(25,1.79916798647341585155e+09);
INSERT INTO "seen" VALUES(26,1.7991679864792444706e+09);
INSERT INTO "seen" VALUES(27,1.79916798648641109467e+09);
INSERT INTO "seen" VALUES(28,1.79916798649382781976e+09);
INSERT INTO "seen" VALUES(29,1.79916798650174355501e+09);
INSERT INTO "seen" VALUES(30,1.79916798650996637349e+09);
INSERT INTO "seen" VALUES(31,1.79916798651677846908e+09);
INSERT INTO "seen" VALUES(32,1.79916798652294158931e+09);
INSERT INTO "seen" VALUES(33,1.79916798652967190744e+09);
INSERT INTO "seen" VALUES(34,1.79916798653752136229e+09);
INSERT INTO "seen" VALUES(35,1.79916798654511070256e+09);
INSERT INTO "seen" VALUES(36,1799167986.55051);
INSERT INTO "seen" VALUES(37,1.79916798657150769228e+09);
INSERT INTO "seen" VALUES(38,1.79916798658343791961e+09);
INSERT INTO "seen" VALUES(39,1.79916798658343791961e+09);
CREATE TABLE settings (
	chat_id BIGINT NOT NULL, 
	name TEXT NOT NULL, 
	value TEXT, 
	expires DOUBLE NOT NULL, 
	PRIMARY KEY (chat_id, name)
);
INSERT INTO "settings" VALUES(1,'confidence','99',1.83061758297271633139e+09);
CREATE INDEX ix_cards_expires ON cards (expires);
CREATE INDEX ix_cards_source ON cards (chat_id, source_id);
CREATE INDEX ix_cards_user_id ON cards (user_id);
CREATE INDEX ix_dialogues_expires ON dialogues (expires);
CREATE INDEX ix_inbox_expires ON inbox (expires);
CREATE INDEX ix_inbox_lane ON inbox (lane, id);
CREATE INDEX ix_quizzes_chat_id ON quizzes (chat_id);
CREATE INDEX ix_quizzes_expires ON quizzes (expires);
CREATE INDEX ix_quizzes_poll_id ON quizzes (poll_id);
CREATE INDEX ix_recipes_expires ON recipes (expires);
CREATE INDEX ix_recipes_user_id ON recipes (user_id);
CREATE INDEX ix_rounds_chat_id ON rounds (chat_id);
CREATE INDEX ix_rounds_expires ON rounds (expires);
CREATE INDEX ix_seen_expires ON seen (expires);
CREATE INDEX ix_settings_expires ON settings (expires);
COMMIT;
