//! Keeps the key out of all that is shown or saved, since a server may echo it.

const MASK: &str = "[secret]";
/// This much of a secret, in one piece, is neither chance nor harmless.
const TELLING: usize = 8;

pub struct Secrets {
    key: Option<String>,
    /// The values in the URL's query, where some services want their key.
    query: Vec<String>,
}

impl Secrets {
    pub fn new(key: Option<&str>, query: &str) -> Secrets {
        let values = query.split('&').map(|pair| pair.split_once('=').map_or(pair, |(_, v)| v));
        Secrets { key: key.map(str::to_owned), query: values.map(str::to_owned).collect() }
    }

    fn all(&self) -> impl Iterator<Item = &String> {
        self.key.iter().chain(&self.query)
    }

    /// Masks whole secrets only. A stand-in key such as `EMPTY` or `x` must not change a reply's code.
    pub fn hide_in_reply(&self, reply: &str) -> String {
        let real = self.all().filter(|secret| secret.len() >= TELLING);
        real.fold(reply.to_owned(), |reply, secret| reply.replace(secret, MASK))
    }

    /// Masks pieces too, since a server may cut or escape what it echoes.
    pub fn hide_in_message(&self, message: &str) -> String {
        let message = message.replace("\\/", "/");
        let mut hidden = vec![false; message.len()];
        for secret in self.all().filter(|secret| secret.len() > 2) {
            let width = secret.len().min(TELLING);
            for (at, piece) in message.as_bytes().windows(width).enumerate() {
                if secret.as_bytes().windows(width).any(|part| part == piece) {
                    hidden[at..at + width].fill(true);
                }
            }
        }
        let mut shown = String::new();
        for (at, c) in message.char_indices() {
            if !hidden[at] {
                shown.push(c);
            } else if !shown.ends_with(MASK) {
                shown += MASK;
            }
        }
        shown
    }
}
