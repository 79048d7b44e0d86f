SELECT TOP (1) [a]]b], $-1, 0xAB FROM #t EXEC('x')
GO
MERGE t USING u ON a = b WHEN MATCHED THEN DELETE; {call p}
