fn solve(text: &str) -> String {
    let mut best = "";
    for word in text.split(' ') {
        if word.len() >= best.len() {
            best = word;
        }
    }
    best.to_string()
}
