PRAGMA main.table_info(t); SELECT $a::b('), [c] FROM t; CREATE TABLE u (a REFERENCES t (a) ON DELETE CASCADE)
