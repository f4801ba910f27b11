(function formula: (_) @function.inside) @function.around
(action (action_body) @function.inside) @function.around
[(kind (body) @class.inside) (entry (body) @class.inside) (rule (body) @class.inside)] @class.around
(test (character_body) @test.inside) @test.around
(parameters (_) @parameter.inside @parameter.around)
(arguments (_) @parameter.inside @parameter.around)
(row) @entry.around
[(comment) (doc_comment)] @comment.inside @comment.around
