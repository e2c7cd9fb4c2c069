-- A store in format 3.
PRAGMA application_id = 0x4C4E474D;
PRAGMA user_version = 3;
BEGIN TRANSACTION;
CREATE TABLE data_sets (
    id INTEGER PRIMARY KEY, key TEXT UNIQUE, digest TEXT NOT NULL, names TEXT NOT NULL,
    truth BLOB NOT NULL, weighted INTEGER NOT NULL, var_sortability REAL, r2_sortability REAL,
    confounded TEXT);
INSERT INTO "data_sets" VALUES(1,'06dbdb8116a6c5c4c3d14012','9eab9116b2e1ed92','["b", "c", "d", "a"]',X'0300000000000000000072BE1FF916F5EF3F000000000100000000006A0F92B6C608E9BF01000000020000000000C1F407073FFEE53F',1,0.5,0.0,'[[0, 1], [0, 3]]');
CREATE TABLE fits (
    id INTEGER PRIMARY KEY, data_set INTEGER NOT NULL, method TEXT NOT NULL, inputs INTEGER,
    status TEXT NOT NULL, seconds REAL NOT NULL, graph BLOB, partly_directed INTEGER NOT NULL,
    causal_order TEXT, probabilities BLOB, error TEXT, confounded TEXT);
INSERT INTO "fits" VALUES(1,1,'8d9f8fda7102a4da181d63cd',1,'ok',1.04099539999999990413e-02,X'00000000010000000000000000000000E03F00000000020000000000000000000000E03F01000000020000000000000000000000E03F00000000030000000000000000000000E03F01000000030000000000000000000000E03F02000000030000000000000000000000E03F',0,'[0, 1, 2, 3]',X'00000000010000000000000000000000E83F00000000020000000000000000000000E83F01000000020000000000000000000000E83F00000000030000000000000000000000E83F01000000030000000000000000000000E83F02000000030000000000000000000000E83F',NULL,NULL);
CREATE TABLE inputs (id INTEGER PRIMARY KEY, inputs TEXT NOT NULL);
INSERT INTO "inputs" VALUES(1,'{"bench:algorithms/tags.py": "ca973e3a95371239c4a8f996", "file:old.py": "7258723392bb026ea5f60865", "module:numpy": "", "module:old": "file:old.py"}');
CREATE TABLE members (
    sweep INTEGER NOT NULL, position INTEGER NOT NULL, network TEXT NOT NULL, data TEXT NOT NULL,
    n INTEGER NOT NULL, repetition INTEGER NOT NULL, algorithm TEXT NOT NULL, fit INTEGER NOT NULL,
    PRIMARY KEY (sweep, position)) WITHOUT ROWID;
INSERT INTO "members" VALUES(1,0,'chain','confounders=0.5',20,0,'Half',1);
CREATE TABLE sweeps (id INTEGER PRIMARY KEY, planned INTEGER NOT NULL, description TEXT NOT NULL);
INSERT INTO "sweeps" VALUES(1,1,'{"config": {"experiment": "paper", "networks": ["chain.csv"], "sample_sizes": [20], "repetitions": 1, "tuning_repetitions": 5, "algorithms": ["Half"], "seed": 0, "jobs": 1, "timeout": null, "scheduler": null, "figure": null, "beside": null, "joined": [], "data": {}, "data_models": {"confounders=0.5": {"noise": "laplace", "noise_scales": [1.0, 1.0], "weights": [0.5, 1.0], "scaling": "raw", "feedback": 0.0, "lagged": 0.0, "serial": 0.0, "confounders": 0.5, "common_cause": 0.0, "factors": 0, "season": 0.0, "units": 0, "interventions": 0, "spreading": 0.0, "interactions": 0.0, "curved": 0.0, "binary": 0.0, "counts": 0.0, "measurement_error": 0.0, "ratings": 0.0, "skewed": 0.0, "censored": 0.0, "outliers": 0.0, "typos": 0.0, "missing": 0.0}}, "methods": {"Half": {"target": "old.py:Half"}}, "tables": {}, "graphs": {}}, "versions": {"python": "3.11.7", "lingam-bench": "0.3.0", "numpy": "2.4.6", "scipy": "1.17.1", "scikit-learn": "1.9.1", "networkx": "3.6.1", "pandas": "3.1.2", "gadjid": "0.1.0", "matplotlib": "3.11.2"}, "request": {"overrides": [], "algorithms": [], "networks": [], "tables": [], "config_dir": null, "values": {"networks": ["chain.csv"], "sample_sizes": [20], "repetitions": 1, "algorithms": ["old.py:Half"], "data": {"confounders": 0.5}, "jobs": 1, "methods": {}}, "config_file": null, "stored": {}, "origin": null}, "methods": {"Half": {"name": "Half", "label": "Half", "partly_directed": false, "told": null, "base": null, "grid_of": null, "params": {}, "digest": "ee44719a33c3a0eb5a424b16", "packages": {}, "repeats": true}}, "tuning": []}');
CREATE INDEX fits_by_method ON fits (method, data_set);
COMMIT;
