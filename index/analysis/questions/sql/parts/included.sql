edges AS NOT MATERIALIZED (
    SELECT file_id AS source, included_id AS target FROM includes WHERE included_id IS NOT NULL
)
