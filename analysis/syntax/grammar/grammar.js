// Solidity 0.4 to current, written from the language documentation. Run `go generate` after a change.
//
// The grammar accepts more than any one compiler does: it is the union of the versions, and it leaves to solc the
// question of where a declaration may stand. It has no fields. A reader tells children apart by kind and position.

// Binary operators, loosest first. Unlike C, Solidity binds the bit operators tighter than comparisons.
const BINARY = [
  ['||'], ['&&'], ['==', '!='], ['<', '>', '<=', '>='], ['|'], ['^'], ['&'], ['<<', '>>', '>>>'],
  ['+', '-'], ['*', '/', '%'],
];
const ASSIGNMENT = 1;
const FIRST_BINARY = 2;
const POWER = FIRST_BINARY + BINARY.length;
const PREFIX = POWER + 1;
const POSTFIX = PREFIX + 1;

const separated = (rule, by) => seq(rule, repeat(seq(by, rule)));
const list = rule => separated(rule, ',');
const parens = (...rules) => seq('(', ...rules, ')');
const braces = (...rules) => seq('{', ...rules, '}');
const operator = ($, ...spellings) => alias(spellings.length > 1 ? choice(...spellings) : spellings[0], $.operator);
// A word that is a keyword at this spot in some version, and a name otherwise.
const asName = ($, word) => alias(word, $.identifier);

module.exports = grammar({
  name: 'solidity',
  word: $ => $.identifier,
  extras: $ => [/\s/, $.comment],

  // `function () external x` opens either a variable of function type or, before 0.6, the fallback function.
  conflicts: $ => [
    [$._function_attribute, $._function_type_attribute],
    [$._function_attribute, $.function_type],
    [$.function_type, $.unnamed_function],
    [$.function_type],
    [$.visibility, $._type_visibility],
  ],

  rules: {
    // A lone block is a root too, so that a body can be parsed apart from its file.
    source_file: $ => choice(repeat(choice($.pragma, $.import, $.contract, $._member)), $.block),

    pragma: $ => seq('pragma', $.identifier, optional($.pragma_value), ';'),
    pragma_value: _ => token(prec(-1, /[^;\s][^;]*/)),

    import: $ => seq('import', choice(
      seq($.string, optional(seq('as', $.identifier))),
      seq('*', 'as', $.identifier, 'from', $.string),
      seq(braces(list($.import_symbol)), 'from', $.string),
    ), ';'),
    import_symbol: $ => seq($.identifier, optional(seq('as', $.identifier))),

    contract: $ => seq(
      optional('abstract'), choice('contract', 'interface', 'library'), $.identifier,
      repeat(choice(seq('is', list($.invocation)), $.layout)),
      braces(repeat($._member)),
    ),
    // Read flat, because in a full expression the contract's `{` could open call options.
    layout: $ => prec.right(seq('layout', 'at', repeat1(choice(
      $.identifier, $.number, $.tuple, '.', '**', '~', ...BINARY.flat(),
    )))),
    invocation: $ => seq($.path, optional($.arguments)),
    path: $ => prec.right(separated($.identifier, '.')),

    _member: $ => choice(
      $.function, $.unnamed_function, $.special_function, $.modifier, $.state_variable,
      $.event, $.error, $.struct, $.enum, $.value_type, $.using,
    ),

    function: $ => seq('function', $.identifier, $.parameters, repeat($._function_attribute), $._body),
    unnamed_function: $ => seq('function', $.parameters, repeat($._function_attribute), $._body),
    special_function: $ => seq(
      asName($, choice('constructor', 'fallback', 'receive')), $.parameters, repeat($._function_attribute), $._body,
    ),
    modifier: $ => seq('modifier', $.identifier, optional($.parameters), repeat(choice($.virtual, $.override)), $._body),
    _body: $ => choice(';', $.block),
    _function_attribute: $ => choice($.visibility, $.mutability, $.virtual, $.override, $.invocation, $.returns),
    visibility: _ => choice('public', 'external', 'internal', 'private'),
    mutability: _ => choice('pure', 'view', 'payable', 'constant'),
    virtual: _ => 'virtual',
    override: $ => seq('override', optional(parens(list($.path)))),
    returns: $ => seq('returns', $.parameters),
    parameters: $ => parens(optional(list($.parameter))),
    parameter: $ => seq($._type, optional(choice($.location, 'indexed')), optional($.identifier)),
    location: _ => choice('memory', 'storage', 'calldata'),

    state_variable: $ => prec.dynamic(1, seq(
      $._type,
      repeat(choice($.visibility, $.override, alias(choice('constant', 'immutable', 'transient'), $.mutability))),
      choice($.identifier, asName($, choice('transient', 'override', 'immutable'))),
      optional(seq('=', $.value)),
      ';',
    )),
    value: $ => $._expression,

    event: $ => seq('event', $.identifier, $.parameters, optional('anonymous'), ';'),
    error: $ => seq('error', $.identifier, $.parameters, ';'),
    struct: $ => seq('struct', $.identifier, braces(repeat(seq($.parameter, ';')))),
    enum: $ => seq('enum', $.identifier, braces(optional(list($.enum_value)))),
    enum_value: $ => $.identifier,
    value_type: $ => seq('type', $.identifier, 'is', $._type, ';'),
    using: $ => seq(
      'using', choice($.path, braces(list($.using_function))), 'for', choice('*', $._type), optional($.global), ';',
    ),
    using_function: $ => seq($.path, optional(seq('as', operator($,
      '&', '|', '^', '~', '+', '-', '*', '/', '%', '==', '!=', '<', '>', '<=', '>=')))),
    global: _ => 'global',

    // Types.

    _type: $ => choice($.elementary_type, alias($.path, $.named_type), $.array_type, $.mapping, $.function_type),
    elementary_type: $ => choice(prec.right(seq('address', optional('payable'))), $._sized_type),
    _sized_type: _ => {
      const bytes = Array.from({ length: 32 }, (_, i) => i + 1);
      const bits = bytes.map(n => 8 * n).join('|');
      return new RegExp(`bool|string|byte|bytes(${bytes.join('|')})?|u?int(${bits})?|u?fixed([0-9]+x[0-9]+)?`);
    },
    array_type: $ => prec(1, seq($._type, '[', optional($._expression), ']')),
    mapping: $ => seq('mapping', parens($.parameter, '=>', $.parameter)),
    function_type: $ => seq('function', $.parameters, repeat($._function_type_attribute), optional($.returns)),
    _function_type_attribute: $ => prec.dynamic(1, choice(alias($._type_visibility, $.visibility), $.mutability)),
    _type_visibility: _ => choice('internal', 'external'),

    // Statements.

    block: $ => braces(repeat($._statement)),
    _statement: $ => choice(
      $.block, $.unchecked, $.expression_statement, $.variable_statement, $.if, $.for, $.while, $.do_while, $.try,
      $.return, $.emit, $.revert, $.throw, $.break, $.continue, $.assembly,
    ),
    unchecked: $ => seq('unchecked', $.block),
    expression_statement: $ => seq($._expression, ';'),

    // `a.b[2]` may open a declaration or an expression, so a local's type is read as an expression, as solc reads it.
    variable_statement: $ => seq(choice(
      seq($.variable, optional(seq('=', $._expression))),
      seq($.variable_tuple, '=', $._expression),
    ), ';'),
    variable: $ => choice(
      seq(choice($._expression, $._keyword_type), optional($.location), $.identifier),
      seq('var', $.identifier),
    ),
    _keyword_type: $ => choice($.mapping, $.function_type, alias($._keyword_array, $.array_type)),
    _keyword_array: $ => seq($._keyword_type, '[', optional($._expression), ']'),
    variable_tuple: $ => choice(
      parens(repeat($.comma), $.variable, repeat(seq($.comma, optional($.variable)))),
      seq('var', parens(repeat(choice($.comma, alias($._untyped_variable, $.variable))))),
    ),
    _untyped_variable: $ => $.identifier,
    // Named, because only the commas tell which slots of a tuple are left out.
    comma: _ => ',',

    if: $ => prec.right(seq('if', parens($._expression), $._statement, optional(seq('else', $._statement)))),
    for: $ => seq('for', parens(
      choice($.variable_statement, $.expression_statement, ';'), optional($._expression), ';', optional($._expression),
    ), $._statement),
    while: $ => seq('while', parens($._expression), $._statement),
    do_while: $ => seq('do', $._statement, 'while', parens($._expression), ';'),
    try: $ => seq('try', $._expression, optional($.returns), $.block, repeat1($.catch)),
    catch: $ => seq('catch', optional(seq(optional($.identifier), $.parameters)), $.block),
    return: $ => seq('return', optional($._expression), ';'),
    emit: $ => seq('emit', $.path, $.arguments, ';'),
    revert: $ => seq('revert', optional($.path), optional($.arguments), ';'),
    throw: _ => seq('throw', ';'),
    break: _ => seq('break', ';'),
    continue: _ => seq('continue', ';'),

    // Expressions.

    _expression: $ => choice(
      $.identifier, $.number, $.strings, $.boolean, $.elementary_type, $.tuple, $.array, $.new,
      $.member, $.index, $.slice, $.call, $.call_options, $.postfix, $.prefix, $.binary, $.conditional, $.assignment,
    ),
    number: $ => seq($._number, optional(choice(
      'wei', 'gwei', 'szabo', 'finney', 'ether', 'seconds', 'minutes', 'hours', 'days', 'weeks', 'years',
    ))),
    strings: $ => repeat1($.string),
    boolean: _ => choice('true', 'false'),
    tuple: $ => parens(repeat($.comma), optional(seq($._expression, repeat(seq($.comma, optional($._expression)))))),
    array: $ => seq('[', list($._expression), ']'),
    new: $ => seq('new', $._type),
    member: $ => prec(POSTFIX, seq($._expression, '.', $.identifier)),
    index: $ => prec(POSTFIX, seq($._expression, '[', optional($._expression), ']')),
    slice: $ => prec(POSTFIX, seq($._expression, '[', optional($._expression), ':', optional($._expression), ']')),
    call: $ => prec(POSTFIX, seq($._expression, $.arguments)),
    call_options: $ => prec(POSTFIX, seq($._expression, braces(list($.named_argument)))),
    arguments: $ => prec(POSTFIX, parens(optional(choice(list($._expression), braces(optional(list($.named_argument))))))),
    named_argument: $ => seq($.identifier, ':', $._expression),
    postfix: $ => prec(POSTFIX, seq($._expression, operator($, '++', '--'))),
    prefix: $ => prec(PREFIX, seq(operator($, '++', '--', '-', '+', '!', '~', 'delete'), $._expression)),
    binary: $ => choice(
      ...BINARY.map((level, i) => prec.left(FIRST_BINARY + i, seq($._expression, operator($, ...level), $._expression))),
      prec.right(POWER, seq($._expression, operator($, '**'), $._expression)),
    ),
    conditional: $ => prec.right(ASSIGNMENT, seq($._expression, '?', $._expression, ':', $._expression)),
    assignment: $ => prec.right(ASSIGNMENT, seq(
      $._expression,
      operator($, '=', '+=', '-=', '*=', '/=', '%=', '|=', '&=', '^=', '<<=', '>>=', '>>>='),
      $._expression,
    )),

    // Yul. Labels, `=: x` and bare opcodes are the loose assembly of 0.4.

    assembly: $ => seq('assembly', optional($.string), optional(parens(list($.string))), $.yul_block),
    yul_block: $ => braces(repeat(choice(
      $.yul_block, $.yul_let, $.yul_assignment, $.yul_if, $.yul_for, $.yul_switch, $.yul_function, $.yul_jump,
      $.yul_label, $.yul_stack_assignment, $._yul_expression,
    ))),
    yul_let: $ => seq('let', $.yul_names, optional(seq(':=', $._yul_expression))),
    yul_names: $ => list($.identifier),
    yul_assignment: $ => seq(list($.yul_path), ':=', $._yul_expression),
    yul_if: $ => seq('if', $._yul_expression, $.yul_block),
    yul_for: $ => seq('for', $.yul_block, $._yul_expression, $.yul_block, $.yul_block),
    yul_switch: $ => seq('switch', $._yul_expression, repeat1($.yul_case)),
    yul_case: $ => seq(choice(seq('case', $._yul_literal), 'default'), $.yul_block),
    yul_function: $ => seq(
      'function', $.identifier, parens(optional($.yul_names)), optional(seq('->', $.yul_names)), $.yul_block,
    ),
    yul_jump: _ => choice('break', 'continue', 'leave'),
    yul_label: $ => seq($.identifier, ':'),
    yul_stack_assignment: $ => seq('=', ':', $.identifier),
    _yul_expression: $ => choice($.yul_path, $.yul_call, $._yul_literal),
    yul_path: $ => separated($.identifier, '.'),
    yul_call: $ => seq($.identifier, parens(optional(list($._yul_expression)))),
    _yul_literal: $ => choice(alias($._number, $.number), $.string, $.boolean),

    // Tokens.

    identifier: _ => /[a-zA-Z_$][a-zA-Z0-9_$]*/,
    _number: _ => /0[xX][0-9a-fA-F_]+|([0-9][0-9_]*(\.[0-9][0-9_]*)?|\.[0-9][0-9_]*)([eE]-?[0-9][0-9_]*)?/,
    string: _ => /(hex|unicode)?("([^"\\\r\n]|\\(.|\r?\n))*"|'([^'\\\r\n]|\\(.|\r?\n))*')/,
    comment: _ => token(choice(/\/\/[^\n\v\f\r\u0085\u2028\u2029]*/, /\/\*[^*]*\*+([^/*][^*]*\*+)*\//)),
  },
});
