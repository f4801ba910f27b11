[(body) (section_body) (character_body) (rows) (list) (arguments)] @fold
