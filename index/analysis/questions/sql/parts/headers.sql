headers AS NOT MATERIALIZED (SELECT member_id, file_id FROM member_files)
