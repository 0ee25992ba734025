//! The tables, figures and page of a results folder.

use std::fs::{self, File};

use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use percepta::report::palette;

use super::*;

fn csv_rows(path: PathBuf) -> Vec<BTreeMap<String, String>> {
    csv::Reader::from_path(path).unwrap().deserialize().map(Result::unwrap).collect()
}

#[test]
fn csv_and_parquet_agree_and_replicas_add_up_to_the_results() {
    let workshop = Workshop::new();
    let study = format!("vacuum-two-squares {QUICK} --ticks 5 --set starts=random --replicas 2500");
    text_of(&workshop, &format!("compare {study} --vary measure.moves=-1,0 --out out"));
    let table = |name: &str| csv_rows(workshop.path(&format!("out/{name}.csv")));
    for name in ["environments", "results", "metrics", "pairs", "score_over_time", "aggregates", "replicas"] {
        let file =
            SerializedFileReader::new(File::open(workshop.path(&format!("out/{name}.parquet"))).unwrap())
                .unwrap();
        let rows = table(name);
        assert_eq!(file.metadata().file_metadata().num_rows(), rows.len() as i64);
        for (binary, text) in file.into_iter().zip(rows) {
            for (column, field) in binary.unwrap().get_column_iter() {
                match field {
                    Field::Double(value) => assert_eq!(text[column].parse(), Ok(*value)),
                    Field::Str(value) => assert_eq!(&text[column], value),
                    Field::Null => assert_eq!(text[column], ""),
                    other => assert_eq!(text[column], other.to_string()),
                }
            }
        }
    }
    let replicas = table("replicas");
    for result in table("results") {
        let own =
            replicas.iter().filter(|row| ["environment", "agent"].iter().all(|&key| row[key] == result[key]));
        let mean = own.map(|row| row["score"].parse::<f64>().unwrap()).sum::<f64>() / 2500.0;
        assert!((mean - result["score"].parse::<f64>().unwrap()).abs() < 1e-9);
    }
}

#[test]
fn every_figure_shows_each_type_in_its_colour() {
    let comparison = compared(&format!("{SMALL} {QUICK} --vary environment.accessible=true,false"));
    let figures = percepta::report::figures::of(&comparison);
    assert!(figures.iter().map(|figure| &figure.name).eq([
        "heat_map",
        "score_over_time",
        "sweep_1",
        "axis_effects",
        "normalised_scores",
        "performance_profiles",
        "score_against_cost"
    ]));
    for figure in figures {
        let (svg, image) = (figure.svg(), figure.image(1.0));
        for colour @ [red, green, blue] in ["random", "reflex"].map(|agent| palette::colour(agent, &[agent]))
        {
            assert!(svg.contains(&format!("#{red:02X}{green:02X}{blue:02X}")), "{}", figure.name);
            // Below the legend.
            assert!(
                image.enumerate_pixels().any(|(_, y, pixel)| y > 30 && pixel.0 == colour),
                "{}",
                figure.name
            );
        }
    }
}

#[test]
fn names_stay_text() {
    const LABEL: &str = "=1+<script>x</script>&\"";
    let workshop = Workshop::new();
    let scenario = format!(
        "world = 'vacuum'\nticks = 20\nmap.size = [9, 9]\nreplicas = 9\n[[population]]\nagent = 'reflex'\nlabel = '{LABEL}'\n"
    );
    workshop.write("@a&b.toml", scenario);
    text_of(&workshop, "compare @a&b.toml --out out");
    let files = contents(&workshop.path("out"));
    let ending = |ending: &'static str| {
        files.keys().filter(move |path| path.extension().is_some_and(|own| own == ending))
    };
    for path in ending("svg").chain(ending("html")) {
        let text = fs::read_to_string(workshop.path("out").join(path)).unwrap();
        assert!(text.contains("=1+&lt;s") && !text.contains("<script") && !text.contains("a&b"), "{path:?}");
    }
    for path in ending("csv") {
        let cells: Vec<_> =
            csv_rows(workshop.path("out").join(path)).into_iter().flat_map(|row| row.into_values()).collect();
        assert!(!cells.iter().any(|cell| cell.starts_with(['=', '@', '+'])), "{path:?}");
    }
    assert_eq!(csv_rows(workshop.path("out/results.csv"))[5]["agent"], format!("'{LABEL}"));

    let page = fs::read_to_string(workshop.path("out/report.html")).unwrap();
    assert!(
        page.matches("<svg").count() == ending("svg").count()
            && !page.contains("src=")
            && !page.contains("href=")
    );
}
