//! A playbook is the `PLAYBOOK.md` above a group of agents.

/// What a member's first playbook says.
pub const STARTER: &str =
    "# Playbook\n\nRules written here apply to all of this playbook's agents.\n";

/// The text before the first `When:` or `Stage:` heading, which holds for every run.
pub fn standing_rules(body: &str) -> &str {
    let mut fenced = false;
    let standing = body.split_inclusive('\n').take_while(|line| {
        fenced ^= line.trim_start().starts_with("```") || line.trim_start().starts_with("~~~");
        let title = line.trim_start().strip_prefix('#').map(|rest| rest.trim_start_matches('#'));
        let word = title.and_then(|title| title.split_once(':')).map(|(word, _)| word.trim());
        fenced || !word.is_some_and(|it| ["when", "stage"].contains(&&*it.to_lowercase()))
    });
    body[..standing.map(str::len).sum()].trim()
}

#[cfg(test)]
mod tests {
    use super::standing_rules;

    #[test]
    fn standing_rules_end_at_the_first_trigger_or_stage() {
        assert_eq!(standing_rules("Be kind.\r\n\r\n## WHEN: cron\r\nGo"), "Be kind.");
        assert_eq!(standing_rules("# Stage: One\nGo"), "");
        let quoted = "# Rules: all\n```\n## When: x\n```";
        assert_eq!(standing_rules(quoted), quoted);
    }
}
