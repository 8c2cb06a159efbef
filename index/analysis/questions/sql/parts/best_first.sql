ORDER BY r.score, r.closeness, length(r.name), r.name, r.id
