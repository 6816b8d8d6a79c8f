//! The kinds of mistake that an edit mends.

/// What an edit changes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum EditKind {
    /// What a statement prints around its values.
    Text,
    /// How `printf` or `scanf` converts a value.
    Conversion,
    /// White space that belongs only between items.
    Separator,
    ExtraOutput,
    MissingOutput,
    /// Of a string that is no format.
    Spelling,
    Address,
    /// What a function gives is dropped.
    Result,
    /// A pointer, for the one before or after it in a list.
    Link,
    Semicolon,
    /// `=` for `==`, or the reverse.
    Equals,
    Division,
    Brackets,
    /// `<` for `<=`, and the like.
    Boundary,
    Comparison,
    /// An order for an equality, or the reverse.
    FarComparison,
    /// A case that a condition or a value takes no account of, such as 0.
    Guard,
    NullCheck,
    /// Or of a line, or a word.
    EndOfInput,
    ExtraClause,
    Operator,
    FarOperator,
    OffByOne,
    InitialValue,
    Order,
    Else,
    Break,
    Braces,
    Repetition,
    Type,
    /// All variables of a type, for a wider one.
    Width,
    /// Of an array.
    Size,
    /// A number or a character, for one that is near it.
    Constant,
    /// The same, for one that is not.
    FarConstant,
    Variable,
    VariableForNumber,
    Condition,
    Placement,
    /// The last item of a loop is not dealt with.
    AfterLoop,
    ExtraStatement,
    /// An assignment whose absence shows in the text, as where a variable is never set.
    Omission,
    /// A variable goes back to 0.
    Reset,
    MissingStatement,
    /// A value, for one that has little to do with it.
    Value,
    ExtraTerm,
    MissingTerm,
    MissingAssignment,
}

impl EditKind {
    /// From 1 up. The rarer the mistake, the likelier that such an edit passes by chance.
    pub fn rarity(self) -> u32 {
        use EditKind::*;
        match self {
            Text | Conversion | Spelling | Address | Semicolon | Equals | Boundary => 1,
            Separator | ExtraOutput | MissingOutput | Division | Brackets | Comparison => 2,
            Constant | OffByOne | Else | Break | Braces | Type | Width | Size => 3,
            Operator | InitialValue | Result | Link | NullCheck | EndOfInput => 3,
            FarComparison | FarConstant | Variable | Order | Condition | ExtraClause => 4,
            Repetition | AfterLoop => 4,
            Guard | Omission | MissingStatement | Reset | Placement => 5,
            ExtraStatement | ExtraTerm | FarOperator | VariableForNumber => 6,
            Value | MissingTerm => 6,
            MissingAssignment => 8,
        }
    }

    /// Whether it leaves alone all that the program works out.
    pub fn is_about_output(self) -> bool {
        use EditKind::*;
        matches!(self, Text | Conversion | Separator | ExtraOutput | MissingOutput)
    }

    pub(super) fn is_often_repeated(self) -> bool {
        use EditKind::*;
        matches!(
            self,
            Conversion
                | Spelling
                | Boundary
                | Comparison
                | Constant
                | Equals
                | Operator
                | OffByOne
                | Address
        )
    }

    /// What staff group students by.
    pub fn name(self) -> &'static str {
        use EditKind::*;
        match self {
            Text | Spelling => "wording",
            Conversion => "format conversion",
            Separator => "separator",
            ExtraOutput => "extra output",
            MissingOutput => "missing output",
            Address => "address or value",
            Result => "dropped result",
            Link => "wrong link",
            Semicolon => "stray semicolon",
            Equals => "assignment or comparison",
            Division => "integer division",
            Brackets => "precedence",
            Boundary | Comparison | FarComparison => "comparison",
            Operator | FarOperator => "operator",
            OffByOne => "off by one",
            InitialValue => "initial value",
            Order => "order of values",
            Else | Braces => "branches",
            Break | Repetition | AfterLoop => "end of a loop",
            Type | Width => "type",
            Size => "array size",
            Constant | FarConstant => "constant",
            Variable | VariableForNumber => "wrong variable",
            Condition | ExtraClause | Guard => "condition",
            EndOfInput => "end of input",
            NullCheck => "missing NULL check",
            Placement => "misplaced statement",
            ExtraStatement => "extra statement",
            Omission | Reset | MissingStatement | MissingAssignment => "missing statement",
            Value | ExtraTerm | MissingTerm => "formula",
        }
    }

    /// What to look at in the line, without giving the change away.
    pub fn advice(self) -> &'static str {
        use EditKind::*;
        match self {
            Text => {
                "Compare the text that it prints with the expected output, character by character"
            }
            Conversion => "Look at the conversions in its format",
            Separator => "Look at what is printed between items, and after the last one",
            ExtraOutput => "Ask whether the task wants what this prints",
            MissingOutput => "Something more should be printed near this line",
            Spelling => "Check the spelling, and the capitals",
            Result => "Look at what becomes of the function's result",
            Link => "Look at which node each pointer is at",
            MissingTerm => "Look for a part that the formula lacks",
            Address => "Look at which arguments are addresses, and which are values",
            Semicolon => "Look at what this statement really controls",
            Equals => "Look at what is assigned, and what is compared",
            Division => "Look at the types in the division",
            Brackets => "Look at the order in which the operators apply",
            Boundary | Comparison | FarComparison => "Look at the comparison",
            Guard => "Look for a case that this takes no account of",
            NullCheck => "Ask whether a pointer can be NULL here",
            Operator | FarOperator => "Look at the operators",
            OffByOne => "Look for a value that is slightly too large or too small",
            InitialValue | ExtraTerm => "Look at the value that each variable starts with",
            Order => "Look at the order of the values",
            Else => "Look at which branches can run one after the other",
            Break => "Look at where the loop or the case should end",
            Braces => "Look at which statements belong to this one",
            Repetition => "Look at how many times this should run",
            Type => "Look at the types of the variables",
            Width => "Ask whether these types can hold the largest values",
            Size => "Ask whether the array has room for the largest input",
            Constant | FarConstant | VariableForNumber => "Look at the constants",
            Variable => "Look at which variables it uses",
            Condition | ExtraClause => "Look at the cases that the condition covers",
            EndOfInput => "Look at each way that a word, a line or the input can end",
            Placement => "Look at where this statement stands, and so when it runs",
            AfterLoop => "Look at what is left to do when the loop ends",
            ExtraStatement => "Ask whether this statement should run",
            Omission | Reset | MissingStatement | MissingAssignment => {
                "A step is missing near this line"
            }
            Value => "Look at the values that it uses",
        }
    }
}
