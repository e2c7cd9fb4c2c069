-- A store written by release 0.2.0.
PRAGMA application_id = 0x4C4E474D;
PRAGMA user_version = 2;
BEGIN TRANSACTION;
CREATE TABLE data_sets (
    id INTEGER PRIMARY KEY, key TEXT UNIQUE, digest TEXT NOT NULL, names TEXT NOT NULL,
    truth BLOB NOT NULL, weighted INTEGER NOT NULL, var_sortability REAL, r2_sortability REAL);
INSERT INTO "data_sets" VALUES(1,'41df5af958b5428105e9d1da','3e0872f8eb5239ba','["b", "c", "d", "a"]',X'030000000000000072BE1FF916F5EF3F00000000010000006A0F92B6C608E9BF0100000002000000C1F407073FFEE53F',1,1.0,8.3333333333333337034e-01);
INSERT INTO "data_sets" VALUES(2,'cbb3fd375647a233cf1fca78','9eab9116b2e1ed92','["b", "c", "d", "a"]',X'030000000000000072BE1FF916F5EF3F00000000010000006A0F92B6C608E9BF0100000002000000C1F407073FFEE53F',1,0.5,0.0);
CREATE TABLE fits (
    id INTEGER PRIMARY KEY, data_set INTEGER NOT NULL, method TEXT NOT NULL, inputs INTEGER,
    status TEXT NOT NULL, seconds REAL NOT NULL, graph BLOB, partly_directed INTEGER NOT NULL,
    causal_order TEXT, probabilities BLOB, error TEXT);
INSERT INTO "fits" VALUES(1,1,'8d9f8fda7102a4da181d63cd',1,'ok',1.2337297999999996545e-02,X'0000000001000000000000000000E03F0000000002000000000000000000E03F0100000002000000000000000000E03F0000000003000000000000000000E03F0100000003000000000000000000E03F0200000003000000000000000000E03F',0,'[0, 1, 2, 3]',X'0000000001000000000000000000E83F0000000002000000000000000000E83F0100000002000000000000000000E83F0000000003000000000000000000E83F0100000003000000000000000000E83F0200000003000000000000000000E83F',NULL);
INSERT INTO "fits" VALUES(2,2,'8d9f8fda7102a4da181d63cd',1,'ok',0.000513081999999998,X'0000000001000000000000000000E03F0000000002000000000000000000E03F0100000002000000000000000000E03F0000000003000000000000000000E03F0100000003000000000000000000E03F0200000003000000000000000000E03F',0,'[0, 1, 2, 3]',X'0000000001000000000000000000E83F0000000002000000000000000000E83F0100000002000000000000000000E83F0000000003000000000000000000E83F0100000003000000000000000000E83F0200000003000000000000000000E83F',NULL);
INSERT INTO "fits" VALUES(3,1,'c817563aa6b109a236f57991',1,'ok',2.77190600000000175739e-02,X'0100000000000000000000000000F03F0000000001000000000000000000F03F0200000001000000000000000000F03F0100000002000000000000000000F03F0300000002000000000000000000F03F0200000003000000000000000000F03F',1,NULL,NULL,NULL);
INSERT INTO "fits" VALUES(4,2,'c817563aa6b109a236f57991',1,'ok',4.52408000000015242392e-04,X'0100000000000000000000000000F03F0000000001000000000000000000F03F0200000001000000000000000000F03F0100000002000000000000000000F03F0300000002000000000000000000F03F0200000003000000000000000000F03F',1,NULL,NULL,NULL);
CREATE TABLE inputs (id INTEGER PRIMARY KEY, inputs TEXT NOT NULL);
INSERT INTO "inputs" VALUES(1,'{"file:old.py": "7258723392bb026ea5f60865", "module:old": "file:old.py"}');
CREATE TABLE members (
    sweep INTEGER NOT NULL, position INTEGER NOT NULL, network TEXT NOT NULL, data TEXT NOT NULL,
    n INTEGER NOT NULL, repetition INTEGER NOT NULL, algorithm TEXT NOT NULL, fit INTEGER NOT NULL,
    PRIMARY KEY (sweep, position)) WITHOUT ROWID;
INSERT INTO "members" VALUES(1,0,'chain','paper',20,0,'Half',1);
INSERT INTO "members" VALUES(1,1,'chain','paper',20,0,'both_ways',3);
INSERT INTO "members" VALUES(1,2,'chain','confounders=0.5',20,0,'Half',2);
INSERT INTO "members" VALUES(1,3,'chain','confounders=0.5',20,0,'both_ways',4);
CREATE TABLE sweeps (id INTEGER PRIMARY KEY, planned INTEGER NOT NULL, description TEXT NOT NULL);
INSERT INTO "sweeps" VALUES(1,4,'{"config": {"experiment": "paper", "networks": ["chain.csv"], "sample_sizes": [20], "repetitions": 1, "tuning_repetitions": 5, "algorithms": ["Half", "both_ways"], "seed": 0, "jobs": 1, "timeout": null, "scheduler": null, "figure": null, "beside": null, "joined": [], "data": {}, "data_models": {"paper": {"noise": "laplace", "noise_scales": [1.0, 1.0], "weights": [0.5, 1.0], "scaling": "raw", "serial": 0.0, "confounders": 0.0, "common_cause": 0.0, "spreading": 0.0, "curved": 0.0, "binary": 0.0, "measurement_error": 0.0, "ratings": 0.0, "skewed": 0.0, "censored": 0.0, "outliers": 0.0, "typos": 0.0, "missing": 0.0}, "confounders=0.5": {"noise": "laplace", "noise_scales": [1.0, 1.0], "weights": [0.5, 1.0], "scaling": "raw", "serial": 0.0, "confounders": 0.5, "common_cause": 0.0, "spreading": 0.0, "curved": 0.0, "binary": 0.0, "measurement_error": 0.0, "ratings": 0.0, "skewed": 0.0, "censored": 0.0, "outliers": 0.0, "typos": 0.0, "missing": 0.0}}, "methods": {"Half": {"target": "old.py:Half"}, "both_ways": {"target": "old.py:both_ways", "partly_directed": true}}, "tables": {}, "graphs": {}}, "versions": {"python": "3.11.7", "lingam-bench": "0.2.0", "numpy": "2.4.6", "scipy": "1.17.1", "scikit-learn": "1.9.1", "networkx": "3.6.1", "pandas": "3.1.2", "gadjid": "0.1.0", "matplotlib": "3.11.2"}, "request": {"overrides": [], "algorithms": [], "networks": [], "tables": [], "config_dir": null, "values": {"networks": ["chain.csv"], "sample_sizes": [20], "repetitions": 1, "algorithms": ["old.py:Half", "old.py:both_ways"], "methods": {"both_ways": {"partly_directed": true}}, "data": {"confounders": [0, 0.5]}, "jobs": 1}, "config_file": null, "stored": {}, "origin": null}, "methods": {"Half": {"name": "Half", "label": "Half", "partly_directed": false, "told": null, "base": null, "grid_of": null, "params": {}, "digest": "ee44719a33c3a0eb5a424b16"}, "both_ways": {"name": "both_ways", "label": "both_ways", "partly_directed": true, "told": null, "base": null, "grid_of": null, "params": {}, "digest": "990a35c494880ee38e2cbbd1"}}, "tuning": []}');
CREATE INDEX fits_by_method ON fits (method, data_set);
COMMIT;
