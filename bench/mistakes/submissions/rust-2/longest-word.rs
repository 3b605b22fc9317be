fn solve(text: &str) -> String {
    let words: Vec<&str> = text.split_whitespace().collect();
    let mut best = 0;
    for i in 1..words.len() {
        if words[i].len() > words[best].len() {
            best = i;
        }
    }
    words[best].to_string()
}
