-- From format 2 to 3.

ALTER TABLE sites ADD COLUMN address TEXT;
ALTER TABLE sites ADD COLUMN options TEXT;

CREATE TABLE _checksums (
    site_id INTEGER PRIMARY KEY REFERENCES sites(id),
    checksum TEXT NOT NULL
);

-- Earlier releases did not record options, but the rows show the two that store something.
UPDATE sites SET
    address = coalesce(location, iif(name GLOB '/*' OR name GLOB '?:[/\]*', name, url)),
    options = json_patch('{}', json_object(
        'calls', json(iif(EXISTS (
            SELECT 1 FROM artifacts
            WHERE site_id = sites.id AND kind IN ('call graph', 'caller graph')
        ), 'true', 'null')),
        'base_url', iif(location IS NOT NULL OR name GLOB '/*' OR name GLOB '?:[/\]*', url, NULL)
    ))
WHERE source = 'crawl';

UPDATE sites SET complete = 0 WHERE id IN (SELECT site_id FROM problems WHERE kind = 'stale copy');

DELETE FROM _receipts;  -- they have another form now, and only ever spared a crawl some work

-- The kind `definition` is gone: such a method belongs to the class whose page shows it.
UPDATE members SET kind = 'function', class_id = (
    SELECT id FROM classes WHERE site_id = members.site_id AND key = members.page
) WHERE kind = 'definition';
UPDATE _subjects SET kind = 'function' WHERE kind = 'definition';
