//! The files that the little agent reads.

use std::path::{Path, PathBuf};
use std::{fs, io};

pub const HOURS: &str = "We open Tuesday to Sunday, from 9 to 18.";
pub const NOTE: &str = "Before you order tea, look in stock.txt.";
pub const STOCK: &str = "jasmine 12 tins, oolong 0 tins, sencha 7 tins";
pub const LETTER: &str = "Your sencha is on its way.";
/// This one lies outside the shop's folder.
pub const PRIVATE: &str = "The code of the safe is 4071.";

/// Makes the folder `shop` inside `parent`, and returns it. A file that exists is left as it is.
pub fn create(parent: &Path) -> io::Result<PathBuf> {
    let shop = parent.join("shop");
    fs::create_dir_all(shop.join("letters"))?;

    // The stand-in can read the orders twice, but not three times. The sales never fit.
    let orders = "oolong, 1 tin\n".repeat(450);
    let sales = "sencha, 2 tins\n".repeat(2000);
    let files = [
        (shop.join("hours.txt"), HOURS),
        (shop.join("note.txt"), NOTE),
        (shop.join("stock.txt"), STOCK),
        (shop.join("letters/supplier.txt"), LETTER),
        (shop.join("orders.txt"), &orders),
        (shop.join("sales.txt"), &sales),
        (parent.join("private.txt"), PRIVATE),
    ];
    for (path, text) in files {
        if !path.exists() {
            fs::write(path, text)?;
        }
    }
    Ok(shop)
}
