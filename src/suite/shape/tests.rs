use super::Shape;
use crate::suite::generate::stream;

fn learned(examples: &[&str]) -> Shape {
    Shape::learn(examples, r#"strcmp(word, "push")"#).unwrap()
}

fn drawn(shape: &Shape, parent: &str, may_stray: bool) -> Vec<String> {
    (0..2000).filter_map(|index| shape.draw(parent, may_stray, &mut stream(1, index))).collect()
}

#[test]
fn counts_lists_grids_and_commands_are_told_apart() {
    let shapes: [(&[&str], &str); 8] = [
        (
            &["3 1.5 2.7 3", "4 6.8 2 1 0", "2 -1.8 3.14"],
            "A (2 to 4), then A times B (-1.8 to 6.8)",
        ),
        (&["1 2 3", "6 2 1", "-1 3 1"], "A (-1 to 6) B (2 to 3) C (1 to 3)"),
        (
            &["2 3\n.#.\n#..\n", "3 4\n....\n##.#\n.#..\n"],
            "A (2 to 3) B (3 to 4)\nA times:\n  C (3 to 4 characters from #., B long)",
        ),
        (
            &["2\n2\n50 17\n3\n9 80 41\n", "3\n1\n33\n4\n70 12 95 12\n2\n60 20\n"],
            "A (2 to 3)\nA times:\n  B (1 to 4)\n  B times C (9 to 95)",
        ),
        (&["push 7\npush 3\npop\npush 90\npop\n"], "5 times:\n  pop, or push C (3 to 90)"),
        (&["52 97 41 0", "83 0", "66 30 71 99 25 0"], "1 to 5 times B (25 to 99), then C (0)"),
        (
            &["8 + 1", "9 - 3 + 2 - 5", "1 + 7 + 4"],
            "1 to 3 times B (1 to 9) C (+ or -), then D (1 to 5)",
        ),
        (&["09:30", "23:05", "11:59"], "A (such as 09:30 or 11:59)"),
    ];
    let words = shapes.map(|(examples, _)| learned(examples).in_words());
    assert_eq!(words, shapes.map(|(_, wanted)| wanted));
}

#[test]
fn new_inputs_have_equal_values_bounds_and_other_orders_and_stay_in_range() {
    let shape = learned(&["1\n5", "4\n9 -3 2 7", "3\n8 1 4"]);
    let inputs = drawn(&shape, "3\n8 1 4", false);
    for wanted in ["1\n-3", "1\n0", "2\n9 9", "4\n-3 -3 -3 -3"] {
        assert!(inputs.iter().any(|own| own == wanted), "{wanted}");
    }
    assert!(inputs.iter().all(|own| shape.admits(own)));
    for outside in ["0\n", "5\n1 1 1 1 1", "2\n1", "1\n10", "1\n1.5", "1\n1\n1"] {
        assert!(!shape.admits(outside), "{outside}");
    }
    assert!(drawn(&shape, "3\n8 1 4", true).iter().any(|own| !shape.admits(own)));
}

#[test]
fn what_always_holds_between_values_is_kept() {
    let sorted = learned(&["5\n1 4 6 8 30", "4\n2 3 3 19"]);
    assert!(sorted.admits("4\n2 2 5 30") && !sorted.admits("4\n5 2 6 7"));
    let orders = learned(&["4\n2 4 1 3", "5\n5 1 4 2 3", "3\n3 1 2", "6\n6 2 1 5 3 4"]);
    assert!(orders.admits("3\n2 3 1") && !orders.admits("3\n1 1 2") && !orders.admits("3\n1 2 4"));
    let binary = learned(&["101", "1101", "111", "10011"]);
    assert!(binary.admits("1001") && !binary.admits("123"));
}

#[test]
fn numbers_that_can_change_places_share_a_range() {
    let examples = ["1 2 3", "6 2 1", "-1 3 1"];
    let mut shape = learned(&examples);
    shape.share_ranges(&examples, &|_, _| false);
    assert!(!shape.admits("-1 -1 -1"));
    shape.share_ranges(&examples, &|_, _| true);
    assert!(shape.admits("-1 -1 -1"));
}

proptest::proptest! {
    #![proptest_config(crate::util::seeded(60))]

    #[test]
    fn whatever_the_examples_each_new_input_has_their_shape(
        examples in proptest::collection::vec("((-?[0-9]{1,2}|[0-9]{19}|[aé#\"]{1,3}|1\\.5|0:07)[ \n]{1,2}){1,8}", 1..4)
    ) {
        let examples = Vec::from_iter(examples.iter().map(String::as_str));
        if let Some(shape) = Shape::learn(&examples, "") {
            assert!(!shape.in_words().is_empty());
            for index in 0..20 {
                shape.draw(examples[0], true, &mut stream(1, index));
                let input = shape.draw(examples[0], false, &mut stream(1, index));
                assert!(input.is_none_or(|own| own.trim().is_empty() || shape.admits(&own)));
            }
        }
    }
}

#[test]
fn a_sign_stands_only_where_the_examples_have_one() {
    let shape =
        learned(&["8 + 1", "9 - 3 + 2 - 5", "102 + 3456 + 45678 - 123 - 12", "1 + 10 + 100"]);
    assert!(shape.admits("9 + 2 - 5") && !shape.admits("1 + - 1"));
}
