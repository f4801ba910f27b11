[(body) (section_body) (character_body) (action_body) (rows) (reading) (words) (list) (arguments)] @fold
