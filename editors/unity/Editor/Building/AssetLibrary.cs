using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.Experimental.Rendering;
using UnityEngine.Rendering;
using Object = UnityEngine.Object;

namespace Cityloom.Editing
{
    using Cityloom.Core;

    /// <summary>
    /// A plan's meshes, materials and textures as assets. Each is named by its content, and generating never changes or
    /// deletes one. So Undo, other scenes and an artist's changes to a material all keep what they had.
    /// </summary>
    static class AssetLibrary
    {
        const string Configured = "cityloom";

        // The editor turns emission off again in a material whose flags do not ask for it.
        const MaterialGlobalIlluminationFlags Emissive =
#if UNITY_6000_7_OR_NEWER
            MaterialGlobalIlluminationFlags.BakedEmission | MaterialGlobalIlluminationFlags.RealtimeDirectEmission;
#else
            MaterialGlobalIlluminationFlags.BakedEmissive;
#endif

        public static Mesh Load(MeshData mesh) => Load<Mesh>(AssetPaths.Of(mesh));

        public static Material Load(MaterialRecipe material) => Load<Material>(AssetPaths.Of(material));

        public static void Save(ScenePlan plan)
        {
            foreach (string kind in new[] { "Meshes", "Materials", "Textures" })
                MakeFolder($"{AssetPaths.Folder}/{kind}");
            Batch("textures", plan.Textures.Where(texture => !File.Exists(AssetPaths.Of(texture))), Write);
            // A texture has no importer to set until it has been imported once, so a save that failed may have left
            // one with Unity's defaults.
            Batch("textures", plan.Textures.Where(texture => ImporterOf(texture).userData != Configured), Configure);
            Batch("materials", plan.Materials.Where(material => !File.Exists(AssetPaths.Of(material))), material =>
                AssetDatabase.CreateAsset(Make(material), AssetPaths.Of(material))
            );
            Batch("meshes", plan.Meshes.Where(mesh => !File.Exists(AssetPaths.Of(mesh))), mesh =>
                AssetDatabase.CreateAsset(Make(mesh), AssetPaths.Of(mesh))
            );
        }

        static TextureImporter ImporterOf(TextureRecipe texture) =>
            AssetImporter.GetAtPath(AssetPaths.Of(texture)) as TextureImporter
            ?? throw Unreadable(AssetPaths.Of(texture));

        static CityloomException Unreadable(string path) =>
            new CityloomException(Failure.Damaged, $"{path} cannot be loaded. Delete it, and generate again.");

        static T Load<T>(string path)
            where T : Object
        {
            var asset = AssetDatabase.LoadAssetAtPath<T>(path);
            return asset != null ? asset : throw Unreadable(path);
        }

        static void MakeFolder(string path)
        {
            if (AssetDatabase.IsValidFolder(path))
                return;
            string parent = path.Substring(0, path.LastIndexOf('/'));
            MakeFolder(parent);
            AssetDatabase.CreateFolder(parent, Path.GetFileName(path));
        }

        static void Batch<T>(string what, IEnumerable<T> wanted, Action<T> save)
        {
            var items = wanted.ToList();
            AssetDatabase.StartAssetEditing();
            try
            {
                for (int i = 0; i < items.Count; i++)
                {
                    EditorUtility.DisplayProgressBar("cityloom", $"Saving {what}", (float)i / items.Count);
                    save(items[i]);
                }
            }
            finally
            {
                AssetDatabase.StopAssetEditing();
                EditorUtility.ClearProgressBar();
            }
        }

        static Mesh Make(MeshData data)
        {
            var mesh = new Mesh
            {
                name = data.Key,
                indexFormat = data.NeedsLongIndices ? IndexFormat.UInt32 : IndexFormat.UInt16,
            };
            mesh.SetVertices(Array.ConvertAll(data.Positions, one => one.ToUnity()));
            if (data.Tangents.Length > 0)
                mesh.SetTangents(Array.ConvertAll(data.Tangents, one => one.ToUnity()));
            if (data.Uvs.Length > 0)
                mesh.SetUVs(0, Array.ConvertAll(data.Uvs, one => one.ToUnity()));
            if (data.LightmapUvs.Length > 0)
                mesh.SetUVs(1, Array.ConvertAll(data.LightmapUvs, one => one.ToUnity()));
            mesh.subMeshCount = data.Submeshes.Length;
            for (int i = 0; i < data.Submeshes.Length; i++)
                mesh.SetTriangles(data.Submeshes[i], i);
            if (data.Normals.Length > 0)
                mesh.SetNormals(Array.ConvertAll(data.Normals, one => one.ToUnity()));
            else
                mesh.RecalculateNormals();
            mesh.RecalculateBounds();
            return mesh;
        }

        static Material Make(MaterialRecipe recipe)
        {
            var shader = Shader.Find(recipe.Shader);
            if (shader == null)
                throw new CityloomException(
                    Failure.Input,
                    $"This project has no shader '{recipe.Shader}'. The package knows the built-in pipeline, URP and HDRP."
                );
            var material = new Material(shader)
            {
                name = recipe.Key,
                renderQueue = recipe.Queue,
                enableInstancing = true,
            };
            material.SetOverrideTag("RenderType", recipe.RenderType);
            foreach (var one in recipe.Floats)
                material.SetFloat(one.Key, one.Value);
            foreach (var one in recipe.Colors)
                material.SetColor(one.Key, one.Value.ToColor());
            foreach (var one in recipe.Textures)
                material.SetTexture(one.Key, Load<Texture2D>(AssetPaths.Of(one.Value)));
            foreach (string keyword in recipe.Keywords)
                material.EnableKeyword(keyword);
            foreach (string pass in recipe.DisabledPasses)
                material.SetShaderPassEnabled(pass, false);
            material.globalIlluminationFlags = recipe.Emits
                ? Emissive
                : MaterialGlobalIlluminationFlags.EmissiveIsBlack;
            Pipelines.Validate(material);
            return material;
        }

        static void Write(TextureRecipe texture)
        {
            if (texture.Use == TextureUse.Mask)
            {
                var mask = texture.Pack(Decode);
                File.WriteAllBytes(
                    AssetPaths.Of(texture),
                    ImageConversion.EncodeArrayToPNG(
                        mask.Rgba,
                        GraphicsFormat.R8G8B8A8_UNorm,
                        (uint)mask.Width,
                        (uint)mask.Height,
                        rowBytes: 0
                    )
                );
            }
            else
            {
                File.Copy(texture.Source.File, AssetPaths.Of(texture));
            }
            AssetDatabase.ImportAsset(AssetPaths.Of(texture));
        }

        static Pixels Decode(string file)
        {
            var texture = new Texture2D(2, 2);
            try
            {
                if (!texture.LoadImage(File.ReadAllBytes(file)))
                    throw new CityloomException(Failure.Damaged, $"Unity cannot read {Path.GetFileName(file)}.");
                var colors = texture.GetPixels32();
                var rgba = new byte[4 * colors.Length];
                for (int i = 0; i < colors.Length; i++)
                    (rgba[4 * i], rgba[4 * i + 1], rgba[4 * i + 2], rgba[4 * i + 3]) = (
                        colors[i].r,
                        colors[i].g,
                        colors[i].b,
                        colors[i].a
                    );
                return new Pixels
                {
                    Width = texture.width,
                    Height = texture.height,
                    Rgba = rgba,
                };
            }
            finally
            {
                Object.DestroyImmediate(texture);
            }
        }

        static void Configure(TextureRecipe texture)
        {
            static TextureWrapMode Mode(Wrap wrap) =>
                wrap switch
                {
                    Wrap.Clamp => TextureWrapMode.Clamp,
                    Wrap.Mirror => TextureWrapMode.Mirror,
                    _ => TextureWrapMode.Repeat,
                };

            var importer = ImporterOf(texture);
            importer.textureType =
                texture.Use == TextureUse.Normal ? TextureImporterType.NormalMap : TextureImporterType.Default;
            importer.sRGBTexture = texture.Use == TextureUse.Color;
            importer.mipmapEnabled = true;
            importer.wrapModeU = Mode(texture.Source.WrapU);
            importer.wrapModeV = Mode(texture.Source.WrapV);
            importer.filterMode = texture.Source.IsPixelated ? FilterMode.Point : FilterMode.Bilinear;
            importer.userData = Configured;
            importer.SaveAndReimport();
        }
    }
}
