-- From format 3 to 4. What is worked out from other rows is filled afterwards: see store/derived.py.

ALTER TABLE sites ADD COLUMN is_newest INTEGER NOT NULL DEFAULT 0;
ALTER TABLE includes ADD COLUMN line INTEGER;

-- Nothing says whether these follow their address. Up to 0.2.0, which kept no checksum, a rename
-- left no mark. 0.3.0 dropped the query from the address of an archive.
UPDATE sites SET is_snapshot = 1
WHERE source = 'crawl' AND (
    id NOT IN (SELECT site_id FROM _checksums)
    OR address GLOB 'http*://*' AND (url IS NULL OR instr(options, '"base_url"'))
);

-- 0.3.0 stored https for a server on this machine that had answered plain HTTP.
UPDATE sites SET address = 'http' || substr(address, 6)
WHERE url GLOB 'http://*' AND substr(address, 9, instr(substr(address, 9), '/'))
    = substr(url, 8, instr(substr(url, 8), '/'))
    AND (address GLOB 'https://localhost[:/]*' OR address GLOB 'https://127.*'
        OR address GLOB 'https://[[]::1]*');

UPDATE sites SET version = NULL WHERE version NOT GLOB '*[0-9A-Za-z]*' AND version NOT GLOB '*[^ -~]*';

CREATE VIEW newest_sites AS
SELECT name AS site FROM sites WHERE is_newest;
