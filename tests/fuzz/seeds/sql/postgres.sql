WITH RECURSIVE d(a) AS (DELETE FROM t RETURNING a) SELECT E'\'', $x$;$x$, a[1]::numeric(3), (a).b /* /* */ */ INTO u FROM d;
EXPLAIN (ANALYZE) INSERT INTO t (a) VALUES ($1) ON CONFLICT (a) DO UPDATE SET a = pg_catalog.abs(1.e3);
