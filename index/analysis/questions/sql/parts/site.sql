site AS (  -- by any part of its name; left blank, the one added last
    SELECT id FROM sites WHERE instr(name, :site) ORDER BY name = :site DESC, id DESC LIMIT 1
)
