[(body) (section_body) (character_body) (rows) (reading) (words) (list) (arguments)] @fold
