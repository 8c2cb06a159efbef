(SELECT signature FROM signed WHERE type = r.type AND id = r.id) AS signature
