SELECT `a`, "b\"", \N, @v.w /*!50000 INTO OUTFILE 'f' */ # c
--x
; SHOW CREATE TABLE t; REPLACE t VALUES (1)
