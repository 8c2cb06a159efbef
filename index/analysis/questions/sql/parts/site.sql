site AS (  -- by its name, or a part that only one has; left blank, the newest release
    SELECT max(id) AS id FROM (
        SELECT id, rank() OVER (ORDER BY name != :site, :site = '' AND NOT is_newest) AS place FROM sites
        WHERE :site IN ('', name) OR (instr(name, :site)  -- 1.1 is no part of 1.10 or of 2.1.1
            AND substr(name, instr(name, :site) + length(:site)) NOT GLOB '[0-9A-Za-z]*'
            AND substr(name, instr(name, :site) + length(:site)) NOT GLOB '.[0-9]*'
            AND NOT (:site GLOB '[0-9]*' AND rtrim(substr(name, 1, instr(name, :site) - 1), '.') GLOB '*[0-9]'))
    ) WHERE place = 1 GROUP BY place HAVING count(*) = 1 OR :site = ''
)
