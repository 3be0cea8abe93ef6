-- A progress file as rlike 0.1.0 wrote it, with schema version 1. Never edit it.
BEGIN TRANSACTION;
CREATE TABLE attempts (
            id INTEGER PRIMARY KEY,
            time TEXT NOT NULL,
            mode TEXT NOT NULL,
            topic TEXT NOT NULL,
            question TEXT NOT NULL,
            seed INTEGER NOT NULL,
            prompt TEXT NOT NULL,
            answer TEXT NOT NULL,
            verdict TEXT NOT NULL,
            score REAL,
            try_number INTEGER NOT NULL,
            hinted INTEGER NOT NULL,
            seconds REAL NOT NULL,
            misconception TEXT,
            feedback TEXT NOT NULL
        );
INSERT INTO "attempts" VALUES(1,'2027-01-02T11:00:42+00:00','review','sums','parity',1,'42 is?','a','correct',1.0,1,0,0.0,NULL,'');
INSERT INTO "attempts" VALUES(2,'2027-01-02T11:00:42+00:00','review','sums','double',1,'What is twice 21? Round to a whole number.','441','incorrect',0.0,1,0,0.0,'squared','That is its square.');
INSERT INTO "attempts" VALUES(3,'2027-01-02T11:00:42+00:00','review','sums','double',1,'What is twice 21? Round to a whole number.','42','correct',1.0,2,1,0.0,NULL,'');
INSERT INTO "attempts" VALUES(4,'2027-01-02T11:00:42+00:00','review','sums','why',1,'Why is 42 even?','C’est pair, naïvely.','unsure',1.0,1,0,0.0,NULL,'');
INSERT INTO "attempts" VALUES(5,'2027-01-02T11:00:42+00:00','review','sums','parity',1,'42 is?','a','correct',1.0,1,0,0.0,NULL,'');
INSERT INTO "attempts" VALUES(6,'2027-01-02T11:00:42+00:00','review','sums','sum',2,'What is a sum?','','partial',0.5,1,0,0.0,NULL,'');
INSERT INTO "attempts" VALUES(7,'2027-01-02T11:00:43+00:00','cram','sums','double',3,'What is twice 21? Round to a whole number.','42','correct',1.0,1,0,0.0,NULL,'');
INSERT INTO "attempts" VALUES(8,'2027-01-02T11:00:44+00:00','exam','sums','parity',4,'42 is?','a','correct',1.0,1,0,0.0,NULL,'');
INSERT INTO "attempts" VALUES(9,'2027-01-02T11:00:44+00:00','exam','sums','why',4,'Why is 42 even?','Two divides it.','correct',1.0,1,0,0.0,NULL,'');
INSERT INTO "attempts" VALUES(10,'2027-01-02T11:00:44+00:00','exam','sums','double',4,'What is twice 21? Round to a whole number.','441','incorrect',0.0,1,0,0.0,'squared','That is its square.');
INSERT INTO "attempts" VALUES(11,'2027-01-02T11:00:46+00:00','own-model','regression','your linear regression',1,'With any other predictors held fixed, what is the effect of one more unit of wt?','','incorrect',0.0,1,0,0.0,NULL,'');
CREATE TABLE exam_items (
            exam INTEGER NOT NULL REFERENCES exams,
            number INTEGER NOT NULL,
            question TEXT NOT NULL,
            topic TEXT NOT NULL,
            seed INTEGER NOT NULL,
            sheet TEXT CHECK (sheet IS NULL OR json_array_length(sheet) = 6),
            answer TEXT NOT NULL,
            verdict TEXT NOT NULL,
            score REAL,
            misconception TEXT,
            feedback TEXT NOT NULL,
            seconds REAL NOT NULL,
            PRIMARY KEY (exam, number)
        );
INSERT INTO "exam_items" VALUES(1,1,'parity','sums',4,'["choice", "", [], "42 is?", {"a": "Even", "b": "Odd"}, "The answer is a.\n\n- (a) Right. 2 divides it.\n- (b) Wrong. No."]','a','correct',1.0,NULL,'',7.22079985280288383364e-05);
INSERT INTO "exam_items" VALUES(1,2,'why','sums',4,'["short", "", [], "Why is 42 even?", {}, "A model answer: Two divides it."]','Two divides it.','correct',1.0,NULL,'',6.29639998805942e-05);
INSERT INTO "exam_items" VALUES(1,3,'double','sums',4,'["numeric", "", [], "What is twice 21? Round to a whole number.", {}, "The answer is 42.\n\nAdd it to itself."]','441','incorrect',0.0,'squared','That is its square.',6.26330001978203654289e-05);
INSERT INTO "exam_items" VALUES(2,2,'why','sums',5,NULL,'','incorrect',0.0,NULL,'',0.0);
INSERT INTO "exam_items" VALUES(2,3,'double','sums',5,NULL,'','incorrect',0.0,NULL,'',0.0);
INSERT INTO "exam_items" VALUES(2,1,'parity','sums',5,'["choice", "", [], "42 is?", {"a": "Even", "b": "Odd"}, "The answer is a.\n\n- (a) Right. 2 divides it.\n- (b) Wrong. No."]','b','incorrect',0.0,NULL,'Not (b): No.',6.73499998811166733503e-05);
CREATE TABLE exams (
            id INTEGER PRIMARY KEY,
            seed INTEGER NOT NULL,
            topics TEXT NOT NULL,
            per_part INTEGER,
            started TEXT NOT NULL,
            finished TEXT,
            minutes REAL,
            seconds_used REAL NOT NULL,
            position INTEGER NOT NULL
        );
INSERT INTO "exams" VALUES(1,4,'sums.toml',NULL,'2027-01-02T11:00:44+00:00','2027-01-02T11:00:44+00:00',NULL,2.51657962799072265625e-02,3);
INSERT INTO "exams" VALUES(2,5,'sums.toml',2,'2027-01-02T11:00:44+00:00',NULL,30.0,1.96487903594970703125e-02,1);
CREATE TABLE schedule (
            question TEXT PRIMARY KEY,
            stability REAL NOT NULL CHECK (stability > 0),
            difficulty REAL NOT NULL,
            reviewed TEXT NOT NULL CHECK (reviewed IS date(reviewed)),
            due TEXT NOT NULL CHECK (due IS date(due))
        );
INSERT INTO "schedule" VALUES('double',0.212,6.4133,'2027-01-02','2027-01-03');
INSERT INTO "schedule" VALUES('why',1.2931,5.11217070560105568688e+00,'2027-01-02','2027-01-03');
INSERT INTO "schedule" VALUES('parity',2.3065,2.11121423578539513243e+00,'2027-01-02','2027-01-04');
INSERT INTO "schedule" VALUES('sum',1.2931,5.11217070560105568688e+00,'2027-01-02','2027-01-03');
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "settings" VALUES('exam_date','2999-05-12');
COMMIT;
PRAGMA user_version = 1;
